export interface Case {
  code: string;
}

export const cases: Record<string, Case>;

export function measure(
  benchCase: Case,
  library: unknown,
  job: { library: string; mode: 'freed'; sizes: number[] },
): ({ seconds: number } | null)[];
