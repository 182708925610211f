export type FftNorm = 'backward' | 'ortho' | 'forward';
