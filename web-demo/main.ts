import { View } from './view.ts';

/** Each view is loaded when it is first shown. */
const views: Record<string, () => Promise<{ start(view: View): void }>> = {
  operators: () => import('./operators/operators.ts'),
  image: () => import('./image/image.ts'),
  signal: () => import('./signal/signal.ts'),
  neighbors: () => import('./neighbors/neighbors.ts'),
  speed: () => import('./speed/speed.ts'),
};
const started = new Set<string>();

async function showView(): Promise<void> {
  const requested = location.hash.slice(1);
  const name = Object.hasOwn(views, requested) ? requested : 'image';
  for (const link of document.querySelectorAll('a'))
    link.ariaCurrent = link.hash === `#${name}` ? 'page' : null;
  for (const section of document.querySelectorAll('section'))
    section.hidden = section.id !== `${name}-view`;
  if (started.has(name)) return;
  started.add(name);
  const view = new View(name);
  await view.attempt(async () => (await views[name]?.())?.start(view));
}

// Neither submitting a form nor dropping a file outside a view may navigate from the page.
for (const type of ['submit', 'dragover', 'drop'])
  document.addEventListener(type, (event) => event.preventDefault());
addEventListener('hashchange', showView);
showView();
