// Times every case at the size that it is sent, and reports each as it ends.
import * as numlane from 'numlane';
import * as numpyTs from 'numpy-ts';
import { cases, measure } from '../../benchmarks/portable.mjs';

export interface Timing {
  name: string;
  code: string;
  /** Seconds per call in numlane, numpy-ts and a plain loop. */
  seconds: number[];
  total: number;
}

const LIBRARIES = { numlane, 'numpy-ts': numpyTs, loop: null };

addEventListener('message', ({ data: size }: MessageEvent<number>) => {
  for (const [name, benchCase] of Object.entries(cases)) {
    const seconds = Object.entries(LIBRARIES).map(
      ([library, module]) =>
        measure(benchCase, module, { library, mode: 'freed', sizes: [size] })[0]?.seconds ??
        Number.NaN,
    );
    postMessage({
      name,
      code: benchCase.code,
      seconds,
      total: Object.keys(cases).length,
    } satisfies Timing);
  }
});
