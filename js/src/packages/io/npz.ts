import { ValueError } from '../../runtime/errors.js';
import { readNpy, withNpy } from './npy.js';
import { createSource, type Source, type Write, writePath } from './paths.js';
import { addMember, collectBytes, getOutputPath, joinBytes } from './transfer.js';
import { listMembers, readMember, writeZip } from './zip.js';

export function isZip(start: Uint8Array): boolean {
  return start[0] === 0x50 && start[1] === 0x4b && (start[2] === 3 || start[2] === 5);
}

export function readNpz(source: Source, maxHeaderSize: number): object {
  const members = {};
  for (const entry of listMembers(source)) {
    const name = entry.name.replace(/\.npy$/, '');
    try {
      const content = readMember(source, entry);
      // As in NumPy, any other file in the archive is its bytes.
      const isArray = name !== entry.name || content[0] === 0x93;
      addMember(
        members,
        name,
        isArray ? readNpy(createSource(content), content, maxHeaderSize) : content,
      );
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      addMember(members, name, new ValueError(`${error.message} (in the member '${name}')`));
    }
  }
  return members;
}

function* encodeMembers(
  caller: string,
  arrays: Map<string, unknown>,
): Generator<[string, Uint8Array]> {
  for (const [name, array] of arrays) {
    // Python would cut the name at a NUL, and UTF-8 cannot hold half of a surrogate pair.
    if (/[\0\p{Surrogate}]/u.test(name) || name.length > 16000)
      throw new ValueError(
        `${caller}: ${JSON.stringify(name.slice(0, 40))} cannot be a member's name`,
      );
    try {
      yield [`${name}.npy`, withNpy(array, joinBytes)];
    } catch (error) {
      if (error instanceof Error)
        error.message = `${error.message.replace(/^save:/, `${caller}:`)} (for the member '${name}')`;
      throw error;
    }
  }
}

export function writeNpz(
  caller: string,
  isDeflated: boolean,
  file: unknown,
  unnamed: unknown[],
  named: Record<string, unknown> = {},
): Uint8Array | undefined {
  const path = getOutputPath(caller, file, '.npz');
  const arrays = new Map(Object.entries(named).filter(([, array]) => array !== undefined));
  for (const [i, array] of unnamed.entries()) {
    if (arrays.has(`arr_${i}`))
      throw new ValueError(`${caller}: the name 'arr_${i}' is taken by an array given by position`);
    arrays.set(`arr_${i}`, array);
  }
  const produce = (write: Write) => writeZip(write, encodeMembers(caller, arrays), isDeflated);
  if (path === null) return collectBytes(produce);
  writePath(caller, path, produce);
}
