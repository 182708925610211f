// The parameters of KDTree's constructor, under SciPy's names.
import type { Integer } from '../../types.js';

type Optional<Fields> = { [Name in keyof Fields]?: Fields[Name] | undefined };

/** Any leading part of the optional positional arguments, and then the keywords. */
type Options<Positional extends unknown[], Keywords> =
  Partial<Positional> | ThenKeywords<Positional, Keywords>;

type ThenKeywords<Positional extends unknown[], Keywords> =
  | [...Positional, keywords: Keywords]
  | (Positional extends [...infer Leading, unknown] ? ThenKeywords<Leading, Keywords> : never);

export type BuildOptions = Options<
  [
    leafsize: Integer,
    compact_nodes: boolean,
    copy_data: boolean,
    balanced_tree: boolean,
    boxsize: null,
  ],
  Optional<{
    leafsize: Integer;
    compact_nodes: boolean;
    copy_data: boolean;
    balanced_tree: boolean;
    boxsize: null;
  }>
>;
