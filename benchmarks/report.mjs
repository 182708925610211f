const formatNumber = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export function printRow(row) {
  const ratios = Object.entries(row.ratios).map(([peer, ratio]) => {
    const note = row.differs.includes(peer) ? ' (result differs)' : '';
    return `${formatNumber(ratio).padStart(6)}x ${peer}${note}`;
  });
  const label = `${row.name.padEnd(34)} ${row.mode.padEnd(7)} ${String(row.size).padStart(8)}`;
  console.log(`${label} ${formatNumber(1e6 * row.seconds).padStart(7)} ${ratios.join(' ')}`);
  return row;
}

/** A peer that gave another result is left out. */
function listRatios(peer, rows) {
  return rows
    .filter((row) => peer in row.ratios && !row.differs.includes(peer))
    .map((row) => row.ratios[peer]);
}

const computeGeometricMean = (ratios) =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

/** A target has a `peer`, a minimum geometric `mean` or per-row `minRatio`, and a row filter. */
export function printSummary(rows, targets) {
  const peers = [...new Set(rows.flatMap((row) => Object.keys(row.ratios)))];
  for (const mode of new Set(rows.map((row) => row.mode))) {
    const means = peers.flatMap((peer) => {
      const ratios = listRatios(
        peer,
        rows.filter((row) => row.mode === mode),
      );
      return ratios.length === 0 ? [] : `${formatNumber(computeGeometricMean(ratios))}x ${peer}`;
    });
    console.log(`geometric mean, ${mode}: ${means.join(', ')}`);
  }
  for (const { title, peer, mean, minRatio, where = () => true } of targets) {
    const ratios = listRatios(peer, rows.filter(where));
    if (ratios.length === 0) continue;
    const measured = mean === undefined ? Math.min(...ratios) : computeGeometricMean(ratios);
    const status = measured >= (mean ?? minRatio) ? 'met' : 'MISSED';
    console.log(
      `target ${status}: ${title}, ${mean ?? minRatio}x ${peer}; measured ${formatNumber(measured)}x`,
    );
  }
}
