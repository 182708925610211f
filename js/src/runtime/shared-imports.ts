/** The exports of the core that every package imports under the same names. */
export const SHARED_EXPORTS = [
  'memory',
  '__indirect_function_table',
  '__stack_pointer',
  '__cpp_exception',
];

/** False for the import of a C++ symbol. */
export function isSharedImport(name: string): boolean {
  return SHARED_EXPORTS.includes(name) || name === '__memory_base' || name === '__table_base';
}
