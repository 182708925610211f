// The page shows the bodies of these functions. An image is uint8 with shape [height, width, 4],
// and an amount runs from 0 to 1.
import * as np from 'numlane';

type Image = np.NDArray;

export function invert(image: Image, amount: number): Image {
  const cut = Math.round(amount * Number(image.shape[1]));
  const [left, right] = np.split(image, [cut], 1) as [Image, Image];
  const colors = np.array([true, true, true, false]);
  return np.hstack([np.where(colors, np.invert(left), left), right]);
}

export function threshold(image: Image, amount: number): Image {
  const isBright = image.get('..., 1:2').greater(Math.round(255 * amount));
  return np.where(isBright, image, new Uint8Array([0, 0, 0, 255]));
}

export function difference(image: Image, amount: number): Image {
  const green = image.get('..., 1').astype('float32');
  const steps = np.ediff1d(green, { to_begin: 0 }).reshape(green.shape);
  steps.set(':, 0', 0); // a row does not continue the one above
  const gray = steps
    .abs()
    .multiply(20 * amount)
    .minimum(255)
    .astype('uint8');
  return np.stack([gray, gray, gray, np.full_like(gray, 255)], -1);
}

export function tile(image: Image, amount: number): Image {
  const count = 1 + Math.round(7 * amount);
  const rows = np.array_split(image, count, 0);
  return np.vstack(rows.map((row) => np.hstack(np.array_split(row, count, 1).reverse())));
}

export function blur(image: Image, amount: number): Image {
  const [height, width] = image.shape as [number, number];
  const sigma = (amount * Math.max(height, width)) / 80;
  const gain = (f: Image) =>
    np.exp(
      f
        .multiply(np.pi * sigma)
        .square()
        .multiply(-2),
    );
  const mask = np.outer(gain(np.fft.fftfreq(height)), gain(np.fft.rfftfreq(width)));
  const result = image.copy();
  for (const channel of [0, 1, 2]) {
    const spectrum = np.fft.rfft2(image.get('...', channel).astype('float32'));
    const filtered = np.fft.irfft2(spectrum.multiply(mask.astype('float32')), [height, width]);
    result.set('...', channel, filtered.rint().clip(0, 255));
  }
  return result;
}
