// Text in other encodings, to and from the UTF-8 that the operators use.
import { describeValue, ValueError } from '../../runtime/errors.js';

export const utf8 = new TextEncoder();

function normalizeEncoding(caller: string, encoding: unknown): string {
  if (typeof encoding === 'string') return encoding.toLowerCase().replaceAll('_', '-');
  throw new TypeError(`${caller}: encoding must be a string, but got ${describeValue(encoding)}`);
}

/** Also accepts Python's spellings: 'latin-1', 'utf-16-le', 'utf-8-sig'. */
function createDecoder(caller: string, name: string): InstanceType<typeof TextDecoder> {
  const label = name
    .replace(/-sig$/, '')
    .replace(/^(latin|utf-16|mac)-/, '$1')
    .replace('macroman', 'mac');
  try {
    return new TextDecoder(label, { fatal: true, ignoreBOM: true });
  } catch {
    throw new ValueError(
      `${caller}: encoding must be one that TextDecoder supports, but got '${name}'`,
    );
  }
}

export function isUtf8(caller: string, encoding: unknown): boolean {
  return encoding == null || /^(utf-?8(-sig)?|bytes)$/.test(normalizeEncoding(caller, encoding));
}

export function toUtf8(caller: string, bytes: Uint8Array, encoding: unknown): Uint8Array {
  const decoder = createDecoder(caller, normalizeEncoding(caller, encoding));
  try {
    return utf8.encode(decoder.decode(bytes));
  } catch (cause) {
    throw new ValueError(
      `${caller}: cannot read the file as ${encoding}: ${(cause as Error).message}`,
      { cause },
    );
  }
}

/** TextEncoder writes only UTF-8, so the others are UTF-16 and the single-byte encodings. */
export function fromUtf8(caller: string, bytes: Uint8Array, encoding: unknown): Uint8Array {
  const name = normalizeEncoding(caller, encoding);
  const decoder = createDecoder(caller, name);
  const byteOrderMark = /^utf-(8-sig|16)$/.test(name) ? '\ufeff' : '';
  const text = byteOrderMark + new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  if (decoder.encoding === 'utf-8') return utf8.encode(text);
  if (decoder.encoding.startsWith('utf-16')) {
    const units = new DataView(new ArrayBuffer(2 * text.length));
    const isLittleEndian = decoder.encoding === 'utf-16le';
    for (let i = 0; i < text.length; i++)
      units.setUint16(2 * i, text.charCodeAt(i), isLittleEndian);
    return new Uint8Array(units.buffer);
  }
  const nonFatalDecoder = new TextDecoder(decoder.encoding);
  const highHalf = Array.from({ length: name.endsWith('ascii') ? 0 : 128 }, (_, i) =>
    nonFatalDecoder.decode(Uint8Array.of(128 + i)),
  );
  return Uint8Array.from(text, (character) => {
    if (character < '\x80') return character.charCodeAt(0);
    const index = character === '\ufffd' ? -1 : highHalf.indexOf(character);
    if (index < 0)
      throw new ValueError(`${caller}: cannot write '${character}' as one byte of ${encoding}`);
    return 128 + index;
  });
}
