// The wasm as text. Base64 would compress 45% worse, because it spells each byte in three ways.
// Here bytes are ranked by how common they are. The first 86 take one digit, and the others have a
// character before it that names their page.

/** Characters that a string, a template and an inline script can all hold plainly. */
const DIGITS = Array.from({ length: 93 }, (_, i) => String.fromCharCode(32 + i))
  .join('')
  .replace(/["'`\\<$ ]/g, '');
const FIRST_PAGE_CODE = 125;

export function encode(bytes: Uint8Array): { text: string; ranking: number[] } {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte] = Number(counts[byte]) + 1;
  const ranking = [...counts.keys()].sort((a, b) => Number(counts[b]) - Number(counts[a]));
  const spellings: string[] = [];
  ranking.forEach((byte, rank) => {
    const page = Math.floor(rank / DIGITS.length);
    spellings[byte] =
      (page === 0 ? '' : String.fromCharCode(FIRST_PAGE_CODE + page - 1)) +
      DIGITS[rank % DIGITS.length];
  });
  return { text: Array.from(bytes, (byte) => spellings[byte]).join(''), ranking };
}

/** In place, and with no branch to mispredict. Returns the length. */
function translate(codes: Uint8Array, pages: Uint8Array): number {
  let length = 0;
  let page = 0;
  for (let i = 0; i < codes.length; i++) {
    const code = codes[i] as number;
    codes[length] = pages[(page << 7) | code] as number;
    const isDigit = (code - FIRST_PAGE_CODE) >>> 31;
    page = (code - FIRST_PAGE_CODE + 1) & (isDigit - 1);
    length += isDigit;
  }
  return length;
}

export function decode(text: string, ranking: number[]): Uint8Array {
  const pages = new Uint8Array(3 << 7);
  ranking.forEach((byte, rank) => {
    pages[(Math.floor(rank / DIGITS.length) << 7) | DIGITS.charCodeAt(rank % DIGITS.length)] = byte;
  });
  const codes = new TextEncoder().encode(text);
  return codes.subarray(0, translate(codes, pages));
}
