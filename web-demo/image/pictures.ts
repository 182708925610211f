// Pictures as uint8 arrays of shape (height, width, 4).
import * as np from 'numlane';

function renderToArray(
  width: number,
  height: number,
  paint: (context: OffscreenCanvasRenderingContext2D) => void,
): np.NDArray {
  const context = new OffscreenCanvas(width, height).getContext(
    '2d',
  ) as OffscreenCanvasRenderingContext2D;
  paint(context);
  return np.array(context.getImageData(0, 0, width, height).data).reshape(height, width, 4);
}

export async function readPicture(file: Blob): Promise<np.NDArray> {
  const bitmap = await createImageBitmap(file);
  return renderToArray(bitmap.width, bitmap.height, (context) => context.drawImage(bitmap, 0, 0));
}

export function createSamplePicture(): np.NDArray {
  const [width, height] = [960, 600];
  return renderToArray(width, height, (context) => {
    const sky = context.createLinearGradient(0, 0, 0, height);
    sky.addColorStop(0, '#1c4e9e');
    sky.addColorStop(0.7, '#ffa94d');
    context.fillStyle = sky;
    context.fillRect(0, 0, width, height);
    context.fillStyle = '#fff3bf';
    context.arc(660, 230, 90, 0, 2 * Math.PI);
    context.fill();
    ['#9c5a86', '#4a3470', '#17142e'].forEach((color, ridge) => {
      context.fillStyle = color;
      context.beginPath();
      context.moveTo(0, height);
      for (let x = 0; x <= width; x += 4) {
        context.lineTo(
          x,
          340 + 85 * ridge + 50 * Math.sin(x / 70 + 2 * ridge) + 16 * Math.sin(x / 17 + ridge),
        );
      }
      context.lineTo(width, height);
      context.fill();
    });
  });
}

export function toImageData(image: np.NDArray): ImageData {
  return new ImageData(new Uint8ClampedArray(image.tobytes().buffer), Number(image.shape[1]));
}
