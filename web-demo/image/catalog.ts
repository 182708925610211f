import type * as effects from './effects.ts';

export type EffectName = keyof typeof effects;

export const EFFECTS: Record<EffectName, { title: string; amount: string }> = {
  invert: { title: 'Invert', amount: 'Up to' },
  threshold: { title: 'Threshold', amount: 'Level' },
  difference: { title: 'Difference', amount: 'Gain' },
  tile: { title: 'Tile', amount: 'Tiles' },
  blur: { title: 'Filter with the FFT', amount: 'Blur' },
};

/** A message to the worker. The image is sent only when it is new, as an .npy file. */
export interface Request {
  image: Uint8Array | undefined;
  effect: EffectName;
  amount: number;
}

export interface Reply {
  bitmap: ImageBitmap;
  milliseconds: number;
}
