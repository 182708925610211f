import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import * as np from 'numlane';
import { launchChromium } from '../support/browser.mjs';
import { serveDemo } from './demo-server.mjs';

let server;
let browser;
let page;
const errors = [];

before(async () => {
  server = await serveDemo();
  browser = await launchChromium();
  page = await browser.newPage({ viewport: { width: 1280, height: 1000 } });
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(server.resolvedUrls.local[0]);
});

after(async () => {
  await browser?.close();
  await server?.close();
  assert.deepEqual(errors, []);
});

const findElement = (selector) => page.locator(`section:not([hidden]) ${selector}`);
const findControl = (name) => findElement(`[name="${name}"]`);
const waitForText = (selector, text) => findElement(selector).filter({ hasText: text }).waitFor();
const uploadFile = (name, content) =>
  findControl('file').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

async function openView(name) {
  await page.getByRole('link', { name }).press('Enter');
  await page.locator(`#${name.toLowerCase()}-view pre:not(:empty)`).waitFor();
}

const readPixels = (selector, ...area) =>
  findElement(selector).evaluate(
    (canvas, rectangle) => [...canvas.getContext('2d').getImageData(...rectangle).data],
    area,
  );
const toOpaquePixels = (...grays) => grays.flatMap((gray) => [gray, gray, gray, 255]);

/** A row of grays, stretched to the size given. */
async function createPng(grays, width = grays.length, height = 1) {
  const base64 = await page.evaluate(
    ([row, size]) => {
      const canvas = Object.assign(document.createElement('canvas'), size);
      const context = canvas.getContext('2d');
      row.forEach((gray, i) => {
        context.fillStyle = `rgb(${gray} ${gray} ${gray})`;
        context.fillRect((i * size.width) / row.length, 0, size.width, size.height);
      });
      return canvas.toDataURL().split(',')[1];
    },
    [grays, { width, height }],
  );
  return Buffer.from(base64, 'base64');
}

test('operators: results follow the inputs, with broadcasting and cuts drawn', async () => {
  await openView('Operators');
  const readResults = async () =>
    (await findElement('.result .grid span').allTextContents()).join(' ');
  assert.equal(await readResults(), '1 2 3 4 0.5 0.5 0.5 0.5 1 2 3 4');
  assert.equal(await findElement('.copy').count(), 9 + 8 + 11);
  await findControl('x-shape').fill('2 2');
  await waitForText('[role=alert]', /^ValueError: where: .*broadcast/);

  const expected = {
    ediff1d: '1 2 3 4 5 99',
    knn_mindistance: '5 0 3',
    invert: '255 254 240 127 1 0',
  };
  for (const [name, cells] of Object.entries(expected)) {
    await findControl('operator').selectOption(name);
    assert.equal(await readResults(), cells);
  }
  await findControl('x-dtype').selectOption('int16');
  assert.equal(await readResults(), '-1 -2 -16 -129 -255 -256');
  await findControl('x-values').fill('<b>');
  await waitForText('[role=alert]', "'<b>' is not a number");
  await findControl('operator').selectOption('split');
  assert.deepEqual(await findElement('.result small').allTextContents(), [
    'int32 [3, 1]',
    'int32 [3, 3]',
    'int32 [3, 2]',
  ]);
});

test('image: a file that is no image gets a message, with its name as text', async () => {
  await openView('Image');
  await uploadFile('<b>x.png', 'text');
  await waitForText('[role=alert]', '<b>x.png could not be opened');
});

test("image: each effect gives the right pixels of the user's picture", async () => {
  await uploadFile('row.png', await createPng([10, 15, 200, 100]));
  await waitForText('.note', 'row.png, 4 × 1');
  for (const [effect, amount, grays] of [
    ['invert', 50, [245, 240, 200, 100]],
    ['threshold', 50, [0, 0, 200, 0]],
    ['difference', 5, [0, 5, 185, 100]],
    ['tile', 15, [200, 100, 10, 15]],
    ['blur', 0, [10, 15, 200, 100]],
  ]) {
    await findControl('effect').selectOption(effect);
    await findControl('amount').fill(String(amount));
    assert.deepEqual(await readPixels('canvas', 0, 0, 4, 1), toOpaquePixels(...grays), effect);
  }
  await waitForText('pre', 'np.fft.rfft2');
});

test('image: 12 megapixels are previewed at once, and then filtered in full', async () => {
  await findControl('amount').fill('60');
  await uploadFile('large.png', await createPng([0, 200], 4000, 3000));
  await waitForText('output', 'for 4000 × 3000');
  const [edge] = await readPixels('canvas', 2000, 9, 1, 1);
  assert.ok(Math.abs(edge - 101) <= 1, `the edge is ${edge}`);
  assert.deepEqual(await readPixels('canvas', 3000, 9, 1, 1), toOpaquePixels(200));
  const width = await findControl('amount').evaluate((slider) => {
    slider.dispatchEvent(new Event('input'));
    return slider.closest('section').querySelector('canvas').width;
  });
  assert.equal(width, 800);
});

test('signal: a CSV is split at its gaps, plotted and downloaded', async () => {
  await openView('Signal');
  await waitForText('.note', '1260 samples in 3 segments; the strongest frequency is 0.7');
  await uploadFile('<i>.csv', '\ufeffA title\nt;v\n0;1,5\n1;2\n2;\n3;4\n40;8\n41;7\n');
  await waitForText('.note', /^<i>\.csv: 5 samples in 2 segments.*left out: 1/);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    findControl('download').click(),
  ]);
  assert.equal(
    readFileSync(await download.path(), 'utf8'),
    'time,value,difference,segment\n0.0,1.5,0.0,0\n1.0,2.0,0.5,0\n3.0,4.0,2.0,0\n40.0,8.0,4.0,1\n41.0,7.0,-1.0,1\n',
  );
  for (const plot of ['segments', 'differences', 'histogram', 'spectrum']) {
    const parts = await readPixels(`#${plot}-plot canvas`, 0, 0, 300, 190);
    assert.ok(
      parts.some((red, i) => i % 4 === 0 && red > parts[i + 2] + 100),
      `${plot} has no line`,
    );
  }
});

test('signal: a bad file gets a message, and an .npy file opens after it', async () => {
  await uploadFile('bad.npy', 'not an array');
  await waitForText('[role=alert]', 'bad.npy could not be opened. ValueError: load:');
  await uploadFile('wave.NPY', np.save(null, np.sin(np.arange(64).multiply(np.pi / 4))));
  await waitForText(
    '.note',
    'wave.NPY: 64 samples in 1 segments; the strongest frequency is 0.125',
  );
});

test('neighbors: the search follows the keys and the pointer, among a million points', async () => {
  await openView('Neighbors');
  const readRadius = async () =>
    Number(/is ([\d.]+) away/.exec(await findElement('.note').textContent())[1]);
  const sparse = await readRadius();
  await findControl('count').selectOption('1000000');
  const dense = await readRadius();
  assert.ok(
    dense > sparse / 10 && dense < sparse / 5,
    `50 times the points gave ${dense} for ${sparse}`,
  );
  await waitForText('.note', /rules out 12\d of 128 boxes/);
  await findControl('k').fill('500');
  const isMarked = async (x, y) =>
    (await readPixels('canvas', x - 5, y - 5, 10, 10)).join().includes('217,72,15,255');
  assert.ok(await isMarked(600, 360));
  for (let i = 0; i < 9; i++) await findElement('canvas').press('ArrowLeft');
  assert.deepEqual([await isMarked(600, 360), await isMarked(510, 360)], [false, true]);
  const before = await readRadius();
  await findElement('canvas').hover({ position: { x: 5, y: 5 } });
  assert.notEqual(await readRadius(), before);
});

test('speed: every case is timed against both peers', async () => {
  await openView('Speed');
  await findControl('run').click();
  await waitForText('.note', /Geometric mean: [\d.]+× numpy-ts, and [\d.]+× a plain loop/);
  assert.equal(await findElement('progress').evaluate((bar) => bar.value), 1);
  assert.equal(await findElement('.bar').count(), 16);
});

test('no view is wider than a phone', async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  for (const name of ['Operators', 'Image', 'Signal', 'Neighbors', 'Speed']) {
    await openView(name);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
  }
});
