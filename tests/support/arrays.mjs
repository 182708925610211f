export const toLists = (arrays) => arrays.map((array) => array.tolist());

export const getDTypeAndValues = (array) => [array.dtype, array.tolist()];
