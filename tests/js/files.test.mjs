// What the sweep cannot show: files that NumPy wrote, damaged files, and tables beyond NumPy's rules.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as np from 'numlane';

const directory = mkdtempSync(join(tmpdir(), 'numlane-'));
after(() => rmSync(directory, { recursive: true }));
const getPath = (name) => join(directory, name);
const encodeText = (text) => new TextEncoder().encode(text);

execFileSync(
  process.env.NUMLANE_PYTHON,
  [
    '-c',
    `import numpy as np, zipfile
a = np.arange(6).reshape(2, 3)
for version in 1, 2, 3:
    with open(f'v{version}.npy', 'wb') as file:
        np.lib.format.write_array(file, np.asfortranarray(a.astype('>c8') * 1j), (version, 0))
np.save('deep', np.zeros([1] * 31 + [2], '>i2') - 2)
np.save('text', np.array(['ab']))
np.savez('mixed', a=a, words=np.array(['ab']), objects=np.array([{}]), records=np.zeros(1, 'i4,f8'), z=a[0, 1])
np.savez_compressed('packed', a=a, empty=np.zeros((0, 3)))
zipfile.ZIP64_LIMIT = zipfile.ZIP_FILECOUNT_LIMIT = 0
np.savez('zip64', a=a, b=a.T)`,
  ],
  { cwd: directory },
);
const GRID = [
  [0, 1, 2],
  [3, 4, 5],
];

test('every version, byte order and axis order of .npy is read', () => {
  for (const version of [1, 2, 3]) {
    const loaded = np.load(getPath(`v${version}.npy`));
    assert.deepEqual(
      [loaded.dtype, loaded.imag.tolist(), loaded.strides],
      ['complex64', GRID, [8, 16]],
    );
  }
  assert.deepEqual(
    np
      .load(pathToFileURL(getPath('deep.npy')))
      .ravel()
      .tolist(),
    [-2, -2],
  );
});

test('stored, deflated and Zip64 archives are read', () => {
  for (const name of ['mixed', 'packed', 'zip64'])
    assert.deepEqual(np.load(getPath(`${name}.npz`)).a.tolist(), GRID, name);
  assert.deepEqual(np.load(getPath('packed.npz')).empty.shape, [0, 3]);
});

test('a member that cannot be an array names its dtype, and the other members still load', () => {
  assert.throws(() => np.load(getPath('text.npy')), /<U2/);
  const archive = np.scope(() => np.load(getPath('mixed.npz')));
  assert.throws(() => archive.words, /<U2.*words/);
  assert.throws(() => archive.objects, /\|O/);
  assert.throws(() => archive.records, /<i4/);
  assert.equal(archive.z.item(), 1);
});

test('a truncated file is rejected at every length', () => {
  for (const name of ['v1.npy', 'packed.npz']) {
    const bytes = readFileSync(getPath(name));
    for (let length = 0; length < bytes.length; length++)
      assert.throws(
        () => np.load(bytes.subarray(0, length)),
        np.ValueError,
        `${name} cut to ${length}`,
      );
  }
});

test('a damaged member of an archive is rejected, and not misread', () => {
  const bytes = np.savez(null, { a: np.ones([100]), b: [7] });
  bytes[500] ^= 1;
  const archive = np.load(bytes);
  assert.throws(() => archive.a, /checksum/);
  assert.equal(archive.b.item(), 7);
});

test('a header or an archive that declares an excessive size is rejected before anything is allocated', () => {
  const npz = Buffer.from(np.savez_compressed(null, np.random.default_rng(1).bytes(3e6)));
  const { heapBytes } = np.memory();
  const npy = Buffer.from(np.save(null, [1]))
    .toString('latin1')
    .replace('(1,), }        ', '(400000000,), }');
  assert.throws(() => np.load(Buffer.from(npy, 'latin1')), np.ValueError);
  npz.writeUInt32LE(4e9, npz.lastIndexOf('PK\x01\x02') + 24);
  assert.throws(() => np.load(npz), /claims 4000000000 bytes/);
  assert.equal(np.memory().heapBytes, heapBytes);
});

test('a save that fails leaves the existing file intact', () => {
  writeFileSync(getPath('kept.txt'), 'old');
  const before = readdirSync(directory);
  const rows = np.zeros([200_000]);
  rows.set(-1, NaN);
  assert.throws(() => np.savetxt(getPath('kept.txt'), rows, '%d'), np.ValueError);
  assert.deepEqual(
    [readFileSync(getPath('kept.txt'), 'utf8'), readdirSync(directory)],
    ['old', before],
  );
});

test('a table with spreadsheet formatting reads like the plain one', () => {
  for (const text of [
    '1.5,2\n-3,4',
    '1.5;2\r\n-3;4\r\n',
    '1,5;2\n-3;4,0\n',
    '1,5\t2\n-3\t4\n',
    '\ufeff"1.5","2"\n\n,\n"-3","4"\n,\n',
    '"1,5","2"\n"-3","4"\n',
    'Readings, spring\n\ntime (s);level\n1,5;2\n\u22123;4\n',
    ',a,b,\n,1.5,2,\n,-3,4,\n',
  ]) {
    for (const read of [np.loadtxt, np.genfromtxt])
      assert.deepEqual(
        read(encodeText(text)).tolist(),
        [
          [1.5, 2],
          [-3, 4],
        ],
        JSON.stringify(text),
      );
  }
  const utf16 = Buffer.from('\ufeffé\tb\n1\t2\n', 'utf16le');
  assert.throws(() => np.loadtxt(utf16), /encoding: 'utf-16'/);
  assert.deepEqual(np.loadtxt(utf16, { encoding: 'utf-16' }).tolist(), [1, 2]);
});

test('what savetxt writes reads back with no keywords', () => {
  const rng = np.random.default_rng(1);
  for (const delimiter of [',', ', ', ';', '\t', ' ']) {
    for (const fmt of ['%.1f', '%.3f', '%.6f', '%.18e', '%8.2f']) {
      for (const [rows, columns, high] of [
        [1, 2, 9],
        [3, 2, 999],
        [200, 5, 999],
        [4, 3, 1e7],
        [5, 1, 999],
      ]) {
        const bytes = np.savetxt(null, rng.uniform(0, high, [rows, columns]), fmt, delimiter);
        const expected = np
          .loadtxt(bytes, { delimiter: delimiter.trim() || null, skiprows: 0 })
          .tolist();
        for (const read of [np.loadtxt, np.genfromtxt])
          assert.deepEqual(read(bytes).tolist(), expected, `${fmt} and '${delimiter}'`);
      }
    }
  }
});

test('an ambiguous table names the keyword that resolves it', () => {
  const bytes = encodeText('1,234\n2,500\n');
  assert.throws(() => np.loadtxt(bytes), /line 1 is ambiguous.*delimiter: ','.*decimal: ','/);
  assert.deepEqual(np.loadtxt(bytes, { decimal: ',' }).tolist(), [1.234, 2.5]);
  assert.deepEqual(np.loadtxt(bytes, { delimiter: ',' }).shape, [2, 2]);
});

test('a bad cell is named, and a data row is never dropped', () => {
  assert.throws(
    () => np.loadtxt(encodeText('a,b\ninf,1\n2,2024-01-05\n')),
    /line 3, column 2.*'2024-01-05'/,
  );
  assert.throws(() => np.loadtxt(encodeText('2024-01-05\n7\n')), /line 1, column 1/);
  assert.throws(() => np.loadtxt(encodeText('x,1.5\n2,3\n')), /line 1, column 1/);
  const withGaps = encodeText('1,2,3\n4,,6\n');
  assert.throws(() => np.loadtxt(withGaps), /line 2, column 2/);
  assert.deepEqual(np.genfromtxt(withGaps).tolist(), [
    [1, 2, 3],
    [4, NaN, 6],
  ]);
});

test('short rows do not turn a table into one column of missing values', () => {
  const bytes = encodeText('1 1\n2 2\n0\n3 3\n5\n6\n7\n8\n');
  assert.deepEqual(np.genfromtxt(bytes, { max_rows: 2 }).tolist(), [
    [1, 1],
    [2, 2],
  ]);
  assert.throws(() => np.genfromtxt(bytes), np.ValueError);
});
