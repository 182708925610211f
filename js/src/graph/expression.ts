// The pending steps behind some buffers, as the nodes that C++ runs in one pass.
import type { CallExpression } from '../call/call.js';
import { writeValue } from '../call/write-arguments.js';
import { Tag } from '../generated/enums.js';
import {
  type Capture,
  Constant,
  getPendingRecipe,
  type OpaqueBytes,
  type Recipe,
  type Step,
  StorageView,
} from '../memory/recipe.js';
import type { Storage } from '../memory/storage.js';
import { writeStart } from '../runtime/frame.js';
import { heap } from '../runtime/wasm.js';

/** With the outputs or a consumer's operands, these make kMaxIterated of src/iter. */
export const MAX_LEAVES = 12;
export const MAX_OUTPUTS = 4;
/** With their constants, these stay under the 256 nodes that a byte can number. */
export const MAX_STEPS = 64;

let lastStamp = 0;
export const createStamp = (): number => ++lastStamp;

export function haveSameLayout(a: number[], b: number[], length = a.length): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function writeOpaque(head: number, payload: number, bytes: OpaqueBytes): void {
  const index = 2 * writeStart(head, payload, 2);
  const halves = heap.int32;
  for (let i = 0; i < 4; i++) halves[index + i] = bytes[i] as number;
}

export class Expression implements CallExpression {
  readonly stamp = createStamp();
  /** Each follows its inputs. */
  readonly steps: Storage[] = [];
  readonly leaves: StorageView[] = [];
  private readonly leafIndices: number[] = [];
  /** A number stands for a step, whose loop follows it: the nodes of its inputs, a byte each. */
  private readonly nodes: (StorageView | Constant | number | OpaqueBytes)[] = [];
  private nodeCount = 0;

  /** Each of `roots` has a step as its recipe. */
  constructor(roots: Storage[]) {
    for (const root of roots) this.addStep(root, root.recipe as Recipe);
  }

  /** The bytes of the distinct buffers that it reads. */
  countLeafBytes(): number {
    return this.leaves.reduce(
      (total, { storage }, i) =>
        this.leaves.findIndex((leaf) => leaf.storage === storage) === i
          ? total + storage.byteLength
          : total,
      0,
    );
  }

  write(): number {
    const { nodes } = this;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      if (typeof node === 'number') writeOpaque(Tag.Step, node, nodes[++i] as OpaqueBytes);
      else if (node instanceof Constant) writeOpaque(Tag.Constant | node.head, 0, node.bytes);
      else writeValue(node, 0);
    }
    return this.nodeCount;
  }

  private addStep(storage: Storage, recipe: Recipe): number {
    if (recipe.visitStamp === this.stamp) return recipe.nodeIndex;
    const { loop, inputs } = recipe.step as Step;
    let inputNodes = 0;
    for (let i = 0; i < inputs.length; i++)
      inputNodes |= this.addInput(inputs[i] as Capture | Constant, recipe) << (8 * i);
    this.nodes.push(inputNodes, loop);
    this.steps.push(storage);
    if (storage.snapshot !== null) storage.snapshot.visitedReaderCount = 0;
    recipe.visitStamp = this.stamp;
    recipe.nodeIndex = this.nodeCount++;
    return recipe.nodeIndex;
  }

  private addInput(input: Capture | Constant, reader: Recipe): number {
    if (input instanceof Constant) {
      this.nodes.push(input);
      return this.nodeCount++;
    }
    const { snapshot, head, offset, layout } = input;
    const { storage } = snapshot;
    const pending = getPendingRecipe(storage);
    if (pending !== null) {
      const node = this.addStep(storage, pending);
      if (!reader.wasEvaluated) snapshot.visitedReaderCount++;
      return node;
    }
    const { leaves } = this;
    for (let i = 0; i < leaves.length; i++) {
      const leaf = leaves[i] as StorageView;
      const isSameStart = leaf.storage === storage && leaf.offset === offset && leaf.head === head;
      if (isSameStart && haveSameLayout(leaf.layout, layout)) return this.leafIndices[i] as number;
    }
    const leaf = new StorageView(storage, input);
    leaves.push(leaf);
    this.leafIndices.push(this.nodeCount);
    this.nodes.push(leaf);
    return this.nodeCount++;
  }
}
