// Applies an effect at full size, so that the sliders never wait for it.
import * as np from 'numlane';
import { timeCall } from '../view.ts';
import type { Reply, Request } from './catalog.ts';
import * as effects from './effects.ts';
import { toImageData } from './pictures.ts';

let image: np.NDArray;

addEventListener('message', async ({ data }: MessageEvent<Request>) => {
  if (data.image) image = np.load(data.image);
  try {
    const [result, milliseconds] = timeCall(() =>
      np.scope(() => effects[data.effect](image, data.amount)),
    );
    const reply: Reply = { bitmap: await createImageBitmap(toImageData(result)), milliseconds };
    result.dispose();
    postMessage(reply, { transfer: [reply.bitmap] });
  } catch (error) {
    reportError(error);
  }
});
