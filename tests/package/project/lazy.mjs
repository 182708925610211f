// Prints the number of wasm instances after each step.
let instanceCount = 0;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    instanceCount++;
    return new Instance(...args);
  },
});
const np = await import('numlane');
const steps = [() => np.fft, () => np.add(1, 2), () => np.fft.fft([1]), () => np.fft.ifft([1])];
const counts = steps.map((step) => step() && instanceCount);
console.log(String(counts));
