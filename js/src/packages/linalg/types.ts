import type { NDArray } from '../../array/ndarray.js';
import type { Dynamic } from '../../types.js';

export type SlogdetResult = [Dynamic, Dynamic] & { sign: Dynamic; logabsdet: Dynamic };
export type QRResult = [NDArray, NDArray] & { Q: NDArray; R: NDArray };
export type EigResult = [NDArray, NDArray] & { eigenvalues: NDArray; eigenvectors: NDArray };
export type SVDResult = [NDArray, NDArray, NDArray] & { U: NDArray; S: NDArray; Vh: NDArray };
export type NormOrder = number | 'fro' | 'f' | 'nuc';
