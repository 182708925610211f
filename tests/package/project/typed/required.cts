import np = require('numlane');

export const inverted: Uint8Array = np.invert(new Uint8Array([0, 255])).toTypedArray();
