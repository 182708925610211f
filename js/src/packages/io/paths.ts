/// <reference types="node" />
// Files by path. Node's modules are loaded at run time, so that no bundler sees an import.
import type * as Fs from 'node:fs';
import { ValueError } from '../../runtime/errors.js';

interface Builtins {
  fs: typeof Fs;
  url: typeof import('node:url');
  zlib: typeof import('node:zlib');
}

const loaded: Partial<Builtins> = {};

function loadBuiltin<Name extends keyof Builtins>(caller: string, name: Name): Builtins[Name] {
  loaded[name] ??= globalThis.process?.getBuiltinModule?.(`node:${name}`) as Builtins[Name];
  const found = loaded[name];
  if (found !== undefined) return found as Builtins[Name];
  throw new TypeError(
    `${caller}: file paths require Node, Deno or Bun; in this runtime, read from bytes, and save to null to get bytes`,
  );
}

/** The maximum decompressed size of a gzip file. */
const MAX_EXPANDED_BYTES = 2 ** 31;
/** Node reads or writes less than 2 GiB in one call. */
const MAX_BYTES_PER_CALL = 2 ** 30;

/** The path that `file` names, if it is a string or a URL. */
export function getPath(caller: string, file: unknown): string | undefined {
  if (typeof file === 'string') return file;
  return file instanceof URL ? loadBuiltin(caller, 'url').fileURLToPath(file) : undefined;
}

/** Bytes that can be copied straight to a target, with no intermediate buffer. */
export interface Source {
  readonly size: number;
  /** At least the first `count` bytes, or all there are. */
  start(count: number): Uint8Array;
  copyTo(target: Uint8Array, position: number): void;
}

export function createSource(bytes: Uint8Array): Source {
  return {
    size: bytes.length,
    start: () => bytes,
    copyTo: (target, position) => target.set(bytes.subarray(position, position + target.length)),
  };
}

export function readPath<Result>(
  caller: string,
  path: string,
  use: (source: Source) => Result,
): Result {
  const fs = loadBuiltin(caller, 'fs');
  const descriptor = fs.openSync(path, 'r');
  const copyTo = (target: Uint8Array, position: number): void => {
    for (let offset = 0; offset < target.length; ) {
      const length = Math.min(target.length - offset, MAX_BYTES_PER_CALL);
      const count = fs.readSync(descriptor, target, offset, length, position + offset);
      if (count === 0) throw new ValueError(`${caller}: the file shrank while it was read`);
      offset += count;
    }
  };
  try {
    const stats = fs.fstatSync(descriptor);
    const { size } = stats;
    // A pipe has no size, and can be read only once.
    if (!stats.isFile() || size === 0) return use(createSource(fs.readFileSync(descriptor)));
    const start = (count: number): Uint8Array => {
      const bytes = new Uint8Array(Math.min(count, size));
      copyTo(bytes, 0);
      return bytes;
    };
    return use({ size, start, copyTo });
  } finally {
    fs.closeSync(descriptor);
  }
}

export function gunzip(caller: string, bytes: Uint8Array): Uint8Array {
  try {
    return loadBuiltin(caller, 'zlib').gunzipSync(bytes, { maxOutputLength: MAX_EXPANDED_BYTES });
  } catch (cause) {
    throw new ValueError(
      `${caller}: fname must be a gzip file that expands to at most 2 GiB, but got: ${(cause as Error).message}`,
      { cause },
    );
  }
}

export function gzip(caller: string, bytes: Uint8Array): Uint8Array {
  return loadBuiltin(caller, 'zlib').gzipSync(bytes);
}

export type Write = (bytes: Uint8Array) => void;

type Produce = (write: Write) => void;

/** The errors of creating or renaming a temporary file that do not rule out a write in place. */
const IN_PLACE_CODES = new Set(['EACCES', 'EPERM', 'EROFS', 'EBUSY', 'ENOENT', 'ENAMETOOLONG']);

function writeAndClose(fs: typeof Fs, descriptor: number, produce: Produce): void {
  try {
    produce((bytes) => {
      for (let offset = 0; offset < bytes.length; ) {
        const length = Math.min(bytes.length - offset, MAX_BYTES_PER_CALL);
        offset += fs.writeSync(descriptor, bytes, offset, length);
      }
    });
  } finally {
    fs.closeSync(descriptor);
  }
}

function getDirectoryPrefix(path: string): string {
  const backslash = globalThis.process.platform === 'win32' ? path.lastIndexOf('\\') : -1;
  return path.slice(0, Math.max(path.lastIndexOf('/'), backslash) + 1);
}

/** Follows symlinks, dangling or not. A link to a descriptor, such as /dev/stdout, has no target. */
function resolveRenameTarget(fs: typeof Fs, path: string): string | undefined {
  if (/^\/dev\/(fd\/|std)/.test(path)) return undefined;
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const directory = fs.realpathSync.native(getDirectoryPrefix(path) || '.');
  if (directory.startsWith('/proc/')) return undefined;
  const link = fs.readlinkSync(path);
  return resolveRenameTarget(fs, /^([a-z]:)?[/\\]/i.test(link) ? link : `${directory}/${link}`);
}

/** Writes a temporary file and renames it. Returns false if the owner or the directory prevents it. */
function tryReplaceFile(fs: typeof Fs, path: string, produce: Produce, old?: Fs.Stats): boolean {
  const target = resolveRenameTarget(fs, path);
  if (target === undefined) return false;
  const temporary = `${getDirectoryPrefix(target)}.numlane-${Math.random().toString(36).slice(2)}.tmp`;
  let isCreated = false;
  try {
    const descriptor = fs.openSync(temporary, 'wx', old === undefined ? 0o666 : 0o600);
    isCreated = true;
    writeAndClose(fs, descriptor, (write) => {
      if (old !== undefined) {
        const { uid, gid } = fs.fstatSync(descriptor);
        if (uid !== old.uid || gid !== old.gid) fs.fchownSync(descriptor, old.uid, old.gid);
        fs.fchmodSync(descriptor, old.mode & 0o7777);
      }
      produce(write);
    });
    fs.renameSync(temporary, target);
    return true;
  } catch (thrown) {
    if (isCreated) fs.rmSync(temporary, { force: true });
    const error = thrown as NodeJS.ErrnoException;
    if (IN_PLACE_CODES.has(error?.code as string)) return false;
    if (error?.syscall !== undefined) {
      error.message = `${error.message.split(', ')[0]}, ${error.syscall} '${path}'`;
      error.path = path;
    }
    throw error;
  }
}

/** Replaces an ordinary file atomically, and writes in place where a rename would change more. */
export function writePath(caller: string, path: string, produce: Produce): void {
  const fs = loadBuiltin(caller, 'fs');
  const old = fs.statSync(path, { throwIfNoEntry: false });
  if (old !== undefined && !old.isFile()) {
    writeAndClose(fs, fs.openSync(path, 'w'), produce);
    return;
  }
  // A read-only file must not be replaced. In Deno, accessSync would need another permission.
  if (old !== undefined) fs.closeSync(fs.openSync(path, 'a'));
  if ((old?.nlink ?? 1) === 1 && tryReplaceFile(fs, path, produce, old)) return;
  // The content is complete before the file is truncated, so that a bad argument loses nothing.
  const chunks: Uint8Array[] = [];
  produce((bytes) => chunks.push(bytes.slice()));
  writeAndClose(fs, fs.openSync(path, 'w'), (write) => chunks.forEach(write));
}
