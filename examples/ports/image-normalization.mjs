// Stretches an image's contrast, then standardizes it for a neural network.
import * as np from 'numlane';

const [y, x] = np.indices([48, 64]);
const red = np.sin(x.divide(9)).multiply(80).add(120);
const green = y.multiply(2).add(40);
const blue = x.multiply(y).mod(170).add(30);
const image = np.stack([red, green, blue], { axis: -1 }).astype(np.uint8);

const low = image.min({ axis: [0, 1] });
const high = image.max({ axis: [0, 1] });
const stretched = np
  .clip(image.subtract(low).divide(high.subtract(low)).multiply(255), 0, 255)
  .round()
  .astype(np.uint8);
const gray = stretched.multiply([0.299, 0.587, 0.114]).sum({ axis: 2 });
const centered = image.subtract(image.mean());

const pixels = stretched.astype(np.float32).divide(255);
const standard = pixels
  .subtract(pixels.mean({ axis: [0, 1] }))
  .divide(pixels.std({ axis: [0, 1] }));
const batch = standard.transpose(2, 0, 1).get(np.newaxis);

console.log(`${stretched.get('::16, ::32')}`);
console.log(`${gray.get(':2, :4').round(2)}`);
console.log(`${centered.get('0, :2').round(2)}`);
console.log(`${batch.get('0, :, 5, ::20').round(2)}`);
console.log(`${np.count_nonzero(gray.greater(128))}`);
