// Lists the programs, and runs their NumPy originals.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const SETS = ['tuning', 'held-out'];

export const listPrograms = () =>
  SETS.flatMap((set) => {
    const directory = join(import.meta.dirname, set);
    return readdirSync(directory)
      .filter((file) => file.endsWith('.py'))
      .sort()
      .map((file) => {
        const name = basename(file, '.py');
        return {
          name,
          set,
          pythonPath: join(directory, file),
          moduleUrl: pathToFileURL(join(directory, `${name}.mjs`)).href,
        };
      });
  });

export const getExpectedPath = (directory, program) => join(directory, `${program.name}.npz`);

/** Runs `programs` in one Python process, saves their results in `outputDirectory` and returns their times by phase. */
export function runNumPy(programs, outputDirectory, phases = []) {
  const python = process.env.NUMLANE_PYTHON;
  if (!python) throw new Error('NUMLANE_PYTHON must be the path of a Python that has NumPy');
  const request = {
    programs: programs.map((program) => [
      program.pythonPath,
      getExpectedPath(outputDirectory, program),
    ]),
    phases,
  };
  // Inherited variables such as OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE would change NumPy's kernels.
  const env = { PATH: process.env.PATH, OPENBLAS_NUM_THREADS: '1', OMP_NUM_THREADS: '1' };
  return JSON.parse(
    execFileSync(python, [join(import.meta.dirname, 'native.py'), JSON.stringify(request)], {
      env,
    }),
  );
}
