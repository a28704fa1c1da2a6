// Turns the rows of parts.mjs into a table and a chart.

const ratio = (row) => row.ours / row.theirs;
const isMet = (row) => ratio(row) <= row.target && ratio(row) >= (row.least ?? 0);
const figure = (value) =>
  value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });

function cells(row) {
  const [low, high] = (row.spread ?? []).map((end) => end.toFixed(2));
  return [
    row.name,
    `${Number.isNaN(row.ours) ? "below the first size tried" : figure(row.ours)} ${row.unit ?? ""}`.trim(),
    row.p99 ? figure(row.p99) : "",
    row.theirs ? `${row.against ?? "limit"}: ${figure(row.theirs)}` : "",
    row.theirs ? ratio(row).toFixed(2) + (low === high ? "" : ` (${low} to ${high})`) : "",
    row.target
      ? `${row.least ? `${row.least} to ` : ""}${row.target.toLocaleString("en")}: ${isMet(row) ? "met" : "**missed**"}`
      : "",
  ];
}

export function table(rows) {
  const head = ["Measure", "Phalanx", "p99 tick, ms", "Against", "Ratio", "Target"];
  const line = (texts) => `| ${texts.join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map((row) => line(cells(row)))].join("\n");
}

/** A bar for the ratio of each row that has a target, and a mark for that target. */
export function chart(rows) {
  const shown = rows.filter((row) => row.target && !row.least);
  const [left, width, step] = [350, 380, 30];
  const x = (value) =>
    (left + (width * value) / Math.max(...shown.flatMap((row) => [ratio(row), row.target]))).toFixed(1);
  const bars = shown.map((row, i) => {
    const y = 14 + i * step;
    return `<text x="${left - 10}" y="${y + 14}" text-anchor="end">${row.name} / ${row.against ?? "its limit"}</text>
<path d="M${left} ${y + 9}H${x(ratio(row))}" stroke="${isMet(row) ? "#2a7f62" : "#c2492f"}" stroke-width="18"/>
<path d="M${x(row.target)} ${y - 3}v24" stroke="#222" stroke-width="2"/>
<text x="${left + width + 12}" y="${y + 14}">${ratio(row).toFixed(2)}${isMet(row) ? "" : ", missed"}</text>`;
  });
  const height = 44 + shown.length * step;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 840 ${height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="840" height="${height}" fill="#fff"/>
${bars.join("\n")}
<text x="${left}" y="${height - 12}" fill="#555">Shorter is better. The black mark is the target.</text>
</svg>
`;
}
