// The five operators, and the inputs that each starts with.
import * as np from 'numlane';

export interface Input {
  name: string;
  values: string;
  shape: string;
  dtype: np.DType;
}

export interface Entry {
  inputs: Input[];
  call(...inputs: np.NDArray[]): np.NDArray | np.NDArray[] | number;
  broadcasts?: boolean;
}

const input = (name: string, values: string, shape: string, dtype: np.DType): Input => ({
  name,
  values,
  shape,
  dtype,
});

export const CATALOG: Record<string, Entry> = {
  where: {
    inputs: [
      input('condition', '1 0 1', '3 1', 'bool'),
      input('x', '1 2 3 4', '4', 'int8'),
      input('y', '0.5', '', 'float32'),
    ],
    call: np.where,
    broadcasts: true,
  },
  split: {
    inputs: [
      input('ary', '1 2 3 4 5 6 7 8 9', '3 6', 'int32'),
      input('indices_or_sections', '1 4', '2', 'int64'),
      input('axis', '1', '', 'int64'),
    ],
    call: np.split,
  },
  ediff1d: {
    inputs: [
      input('ary', '1 2 4 7 11 16', '6', 'int16'),
      input('to_end', '99', '', 'int16'),
      input('to_begin', '0', '0', 'int16'),
    ],
    call: np.ediff1d,
  },
  invert: { inputs: [input('x', '0 1 15 128 254 255', '2 3', 'uint8')], call: np.invert },
  knn_mindistance: {
    inputs: [
      input('point', '4 5 0.5 0.5 -3 1', '3 2', 'float64'),
      input('lowest', '0 0', '2', 'float64'),
      input('highest', '1 1', '2', 'float64'),
    ],
    call: (point, lowest, highest) => np.knn_mindistance(point, lowest, highest),
    broadcasts: true,
  },
};
