import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import * as np from 'numlane';

const directory = fs.mkdtempSync(join(tmpdir(), 'numlane-'));
after(() => fs.rmSync(directory, { recursive: true }));
const getPath = (name) => join(directory, name);
const readText = (name) => fs.readFileSync(getPath(name), 'utf8');
const saveText = (name, value, format = '%d') => np.savetxt(getPath(name), [value], format);
const runPython = (source, path) =>
  execFileSync(
    process.env.NUMLANE_PYTHON,
    ['-c', `import sys, zipfile, numpy as np\n${source}`, path],
    { encoding: 'utf8', timeout: 60_000 },
  ).trim();

test('a save writes through dangling symlinks and hard links', () => {
  fs.symlinkSync('target', getPath('symlink'));
  saveText('symlink', 1);
  assert.equal(readText('target'), '1\n');
  fs.linkSync(getPath('target'), getPath('hard'));
  saveText('hard', 2);
  assert.equal(readText('symlink'), '2\n');
  assert.throws(() => saveText('hard', NaN), np.ValueError);
  assert.equal(readText('target'), '2\n');
});

test('a save keeps the mode and the owner', () => {
  const path = getPath('owned');
  saveText('owned', 1);
  fs.chmodSync(path, 0o640);
  if (process.getuid() === 0) fs.chownSync(path, 1234, 1234);
  const getAttributes = () => ['mode', 'uid', 'gid'].map((key) => fs.statSync(path)[key]);
  const expected = getAttributes();
  saveText('owned', 2);
  assert.deepEqual(getAttributes(), expected);
});

test('a read-only directory allows a save, and a read-only file does not', (t) => {
  fs.chmodSync(directory, 0o755);
  fs.mkdirSync(getPath('locked'));
  for (const [name, mode] of [
    ['locked/writable', 0o666],
    ['locked/read-only', 0o444],
  ]) {
    saveText(name, 1);
    fs.chmodSync(getPath(name), mode);
  }
  fs.chmodSync(getPath('locked'), 0o555);
  const isRoot = process.getuid() === 0;
  if (isRoot) process.seteuid(65534); // root ignores modes
  t.after(() => {
    if (isRoot) process.seteuid(0);
    fs.chmodSync(getPath('locked'), 0o755);
  });
  saveText('locked/writable', 2);
  assert.equal(readText('locked/writable'), '2\n');
  assert.throws(() => saveText('locked/read-only', 2), { code: 'EACCES' });
});

test('a save to /dev/stdout writes to the file that it is redirected to', () => {
  const descriptor = fs.openSync(getPath('stdout'), 'w+');
  const source = "require('numlane').savetxt('/dev/stdout', [7], '%d')";
  execFileSync(process.execPath, ['-e', source], { stdio: [0, descriptor, 2], timeout: 60_000 });
  assert.equal(fs.readFileSync(descriptor, 'utf8'), '7\n');
  fs.closeSync(descriptor);
});

test('a save writes to a FIFO', () => {
  execFileSync('mkfifo', [getPath('fifo')]);
  const descriptor = fs.openSync(getPath('fifo'), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  saveText('fifo', 3);
  assert.equal(fs.readFileSync(descriptor, 'utf8'), '3\n');
  fs.closeSync(descriptor);
});

test('the error for a missing directory names the given path', () => {
  assert.throws(() => saveText('missing/a', 1), { code: 'ENOENT', path: getPath('missing/a') });
});

test('NumPy and load read an archive of more than 65,535 members, with odd names', () => {
  const names = ['', '__proto__', 'a/b', '\ufeffé', 'x.npy', ...Array(65536).keys()];
  const path = getPath('many.npz');
  np.savez(path, Object.fromEntries(names.map((name, i) => [name, i])));
  const archive = np.load(path);
  assert.ok(names.every((name, i) => archive[name].item() === i));
  assert.equal(
    runPython('z = np.load(sys.argv[1]); print(len(z), int(z["65535"]))', path),
    '65541 65540',
  );
});

test('NumPy and load read deflated members of many chunks', () => {
  const path = getPath('deflated.npz');
  const arrays = {
    noise: np.random.default_rng(1).integers(0, 999, 400_000),
    zeros: np.zeros(1e6),
  };
  np.savez_compressed(path, arrays);
  const archive = np.load(path);
  for (const name of Object.keys(arrays)) assert.ok(np.array_equal(archive[name], arrays[name]));
  const sums = runPython('print(*(int(a.sum()) for a in np.load(sys.argv[1]).values()))', path);
  assert.equal(sums, `${arrays.noise.sum()} 0`);
});

test('a bzip2 member is an error that names the compression method', () => {
  const path = getPath('bzip2.npz');
  runPython('with zipfile.ZipFile(sys.argv[1], "w", 12) as z: z.writestr("a.npy", "x")', path);
  assert.throws(() => np.load(path).a, /bzip2/);
});

test('overlapping members and understated sizes are rejected', () => {
  const bytes = Buffer.from(np.savez_compressed(null, { a: [1], b: [2] }));
  const lastEntry = bytes.lastIndexOf('PK\x01\x02');
  bytes.writeUInt32LE(10, lastEntry + 24);
  assert.throws(() => np.load(bytes).b, /expand past/);
  bytes.writeUInt32LE(0, lastEntry + 42);
  assert.throws(() => np.load(bytes), /overlaps/);
});
