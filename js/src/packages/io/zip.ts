// The zip container (PKWARE's APPNOTE), one member at a time. fflate's own needs the whole archive
// in one buffer, and cannot write Zip64.

import { _crc32 } from '../../generated/operators.js';
import { MemoryError, ValueError } from '../../runtime/errors.js';
import type { Source, Write } from './paths.js';

/** esbuild bundles this, and runs it on the first call. */
const loadCodec = (): typeof import('./deflate.js') => require('./deflate.js');

const LOCAL_HEADER = 0x04034b50;
const DIRECTORY_HEADER = 0x02014b50;
const END_RECORD = 0x06054b50;
const ZIP64_END_RECORD = 0x06064b50;
const ZIP64_LOCATOR = 0x07064b50;
const ZIP64_MARKER = 0xffffffff;
const STORED = 0;
const DEFLATED = 8;
const METHOD_NAMES: Record<number, string> = {
  9: 'Deflate64',
  12: 'bzip2',
  14: 'LZMA',
  93: 'Zstandard',
  95: 'XZ',
};
/** Deflate's best case is 258 bytes for 2 bits. */
const MAX_DEFLATE_RATIO = 1032;
const CHUNK_BYTES = 2 ** 18;

export interface ZipEntry {
  name: string;
  isEncrypted: boolean;
  method: number;
  checksum: number;
  size: number;
  compressedSize: number;
  headerOffset: number;
  dataOffset: number;
}

function computeCrc32(bytes: Uint8Array): number {
  let checksum = 0;
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES)
    checksum = _crc32(bytes.subarray(offset, offset + CHUNK_BYTES), checksum) as number;
  return checksum;
}

function throwDamaged(reason: string): never {
  throw new ValueError(`load: the .npz file is truncated or damaged: ${reason}`);
}

function allocateBytes(size: number): Uint8Array {
  try {
    return new Uint8Array(size);
  } catch (cause) {
    throw new MemoryError(`load: cannot allocate ${size} bytes for the .npz file`, { cause });
  }
}

function readBytes(source: Source, offset: number, size: number): Uint8Array {
  if (offset < 0 || offset + size > source.size)
    throwDamaged(`${size} bytes at offset ${offset} lie outside its ${source.size} bytes`);
  const bytes = allocateBytes(size);
  source.copyTo(bytes, offset);
  return bytes;
}

/** Reads an unsigned little-endian integer. */
function readField(bytes: Uint8Array, offset: number, width: number): number {
  if (offset + width > bytes.length) throwDamaged('a record is incomplete');
  let value = 0;
  for (let i = width - 1; i >= 0; i--) value = value * 256 + (bytes[offset + i] as number);
  return value;
}

type Field = [width: number, value: number];

function encodeFields(...fields: Field[]): Uint8Array {
  const bytes: number[] = [];
  for (const [width, value] of fields)
    for (let i = 0; i < width; i++) bytes.push(Math.floor(value / 256 ** i) % 256);
  return new Uint8Array(bytes);
}

function readDirectory(source: Source): Uint8Array {
  // The end record has 22 bytes, a comment after it, and possibly a Zip64 locator before it.
  const tailSize = Math.min(source.size, 20 + 22 + 0xffff);
  const tail = readBytes(source, source.size - tailSize, tailSize);
  let end = tailSize - 22;
  while (end >= 0 && readField(tail, end, 4) !== END_RECORD) end--;
  if (end < 0) throwDamaged('it has no central directory');
  if (end < 20 || readField(tail, end - 20, 4) !== ZIP64_LOCATOR)
    return readBytes(source, readField(tail, end + 16, 4), readField(tail, end + 12, 4));
  const record = readBytes(source, readField(tail, end - 12, 8), 56);
  return readBytes(source, readField(record, 48, 8), readField(record, 40, 8));
}

function applyZip64Fields(entry: ZipEntry, extra: Uint8Array): void {
  for (let offset = 0; offset + 4 <= extra.length; offset += 4 + readField(extra, offset + 2, 2)) {
    if (readField(extra, offset, 2) !== 1) continue;
    const keys = (['size', 'compressedSize', 'headerOffset'] as const).filter(
      (key) => entry[key] === ZIP64_MARKER,
    );
    for (const [i, key] of keys.entries()) entry[key] = readField(extra, offset + 4 + 8 * i, 8);
  }
}

/** Members that share no bytes expand to at most MAX_DEFLATE_RATIO times the file's size. */
function locateMembers(source: Source, entries: ZipEntry[]): void {
  let previousEnd = 0;
  for (const entry of entries.toSorted((a, b) => a.headerOffset - b.headerOffset)) {
    const { name, method, size, compressedSize, headerOffset } = entry;
    if (headerOffset < previousEnd) throwDamaged(`the member '${name}' overlaps another`);
    const header = readBytes(source, headerOffset, 30);
    if (readField(header, 0, 4) !== LOCAL_HEADER)
      throwDamaged(`the member '${name}' has no local header`);
    entry.dataOffset = headerOffset + 30 + readField(header, 26, 2) + readField(header, 28, 2);
    previousEnd = entry.dataOffset + compressedSize;
    if (previousEnd > source.size) throwDamaged(`the member '${name}' extends past its end`);
    const maxSize = compressedSize * (method === DEFLATED ? MAX_DEFLATE_RATIO : 1);
    if ((method === STORED || method === DEFLATED) && size > maxSize)
      throwDamaged(`the member '${name}' claims ${size} bytes, but stores ${compressedSize}`);
  }
}

export function listMembers(source: Source): ZipEntry[] {
  const directory = readDirectory(source);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const entries: ZipEntry[] = [];
  for (let offset = 0; offset < directory.length; ) {
    const read = (start: number, width: number) => readField(directory, offset + start, width);
    if (read(0, 4) !== DIRECTORY_HEADER) throwDamaged('a directory entry has no signature');
    const nameEnd = offset + 46 + read(28, 2);
    const extraEnd = nameEnd + read(30, 2);
    const entry = {
      name: decoder.decode(directory.subarray(offset + 46, nameEnd)),
      isEncrypted: (read(8, 2) & 1) !== 0,
      method: read(10, 2),
      checksum: read(16, 4),
      compressedSize: read(20, 4),
      size: read(24, 4),
      headerOffset: read(42, 4),
      dataOffset: 0,
    };
    applyZip64Fields(entry, directory.subarray(nameEnd, extraEnd));
    entries.push(entry);
    offset = extraEnd + read(32, 2);
  }
  locateMembers(source, entries);
  return entries;
}

function inflateMember(source: Source, { size, compressedSize, dataOffset }: ZipEntry): Uint8Array {
  const content = allocateBytes(size);
  let length = 0;
  const stream = new (loadCodec().Inflate)((chunk) => {
    if (length + chunk.length > size) throw new Error(`the data expand past their ${size} bytes`);
    content.set(chunk, length);
    length += chunk.length;
  });
  for (let offset = 0; offset < compressedSize; offset += CHUNK_BYTES) {
    const count = Math.min(CHUNK_BYTES, compressedSize - offset);
    const chunk = readBytes(source, dataOffset + offset, count);
    try {
      stream.push(chunk, offset + count === compressedSize);
    } catch (error) {
      throwDamaged((error as Error).message);
    }
  }
  if (length !== size) throwDamaged(`the data expand to ${length} bytes, not ${size}`);
  return content;
}

export function readMember(source: Source, entry: ZipEntry): Uint8Array {
  const { method } = entry;
  if (entry.isEncrypted) throw new ValueError('load: encrypted data are not supported');
  if (method !== STORED && method !== DEFLATED)
    throw new ValueError(
      `load: the compression method must be stored or deflate, but is ${METHOD_NAMES[method] ?? method}`,
    );
  const content =
    method === STORED
      ? readBytes(source, entry.dataOffset, entry.size)
      : inflateMember(source, entry);
  if (computeCrc32(content) !== entry.checksum)
    throw new ValueError('load: the data do not match their checksum');
  return content;
}

function deflateMember(content: Uint8Array): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  const stream = new (loadCodec().Deflate)({ level: 6 }, (chunk) => chunks.push(chunk));
  stream.push(content, true);
  return chunks;
}

/** Writes Zip64 fields only where they are needed, because some readers lack them. */
export function writeZip(
  write: Write,
  members: Iterable<[name: string, content: Uint8Array]>,
  isDeflated: boolean,
): void {
  let offset = 0;
  const append = (parts: Uint8Array[]): void => {
    for (const part of parts) {
      write(part);
      offset += part.length;
    }
  };
  const directory: Uint8Array[][] = [];
  for (const [filename, content] of members) {
    const name = new TextEncoder().encode(filename);
    const chunks = isDeflated ? deflateMember(content) : [content];
    const compressedSize = chunks.reduce((size, chunk) => size + chunk.length, 0);
    const isZip64 = Math.max(content.length, compressedSize, offset) >= ZIP64_MARKER;
    const shorten = (value: number): number => (isZip64 ? ZIP64_MARKER : value);
    const encodeExtra = (...values: number[]): Uint8Array =>
      isZip64
        ? encodeFields([2, 1], [2, 8 * values.length], ...values.map((value): Field => [8, value]))
        : new Uint8Array();
    const localExtra = encodeExtra(content.length, compressedSize);
    const directoryExtra = encodeExtra(content.length, compressedSize, offset);
    const common = encodeFields(
      [2, isZip64 ? 45 : 20], // the version needed to extract
      [2, 0x800], // the name is UTF-8
      [2, isDeflated ? DEFLATED : STORED],
      [4, 0x210000], // 1980-01-01, so that the same arrays always give the same file
      [4, computeCrc32(content)],
      [4, shorten(compressedSize)],
      [4, shorten(content.length)],
      [2, name.length],
    );
    directory.push([
      encodeFields([4, DIRECTORY_HEADER], [2, 45]),
      common,
      encodeFields([2, directoryExtra.length], [10, 0], [4, shorten(offset)]),
      name,
      directoryExtra,
    ]);
    append([
      encodeFields([4, LOCAL_HEADER]),
      common,
      encodeFields([2, localExtra.length]),
      name,
      localExtra,
    ]);
    append(chunks);
  }
  const start = offset;
  for (const entry of directory) append(entry);
  const count = directory.length;
  const size = offset - start;
  if (count >= 0xffff || offset >= ZIP64_MARKER) {
    append([
      encodeFields([4, ZIP64_END_RECORD], [8, 44], [2, 45], [2, 45], [8, 0]),
      encodeFields([8, count], [8, count], [8, size], [8, start]),
      encodeFields([4, ZIP64_LOCATOR], [4, 0], [8, offset], [4, 1]),
    ]);
  }
  const shortCount = Math.min(count, 0xffff);
  append([
    encodeFields([4, END_RECORD], [4, 0], [2, shortCount], [2, shortCount]),
    encodeFields([4, Math.min(size, ZIP64_MARKER)], [4, Math.min(start, ZIP64_MARKER)], [2, 0]),
  ]);
}
