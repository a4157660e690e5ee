// The run as a whole.

const suiteOf = (row) => row.name.split("::")[0];
const isBad = (row) => VERDICTS[row.verdict].bad === true;
const linkTo = (name) => element("a", { href: testLink(name) }, name);

const KEYS = [
  ["/", "Search"],
  ["j k", "Next or previous test; also ↓ ↑ in the list"],
  ["t", "Go to the timeline"],
  ["← →", "A frame back or on; ten with Shift"],
  [", .", "Previous or next event"],
  ["+ − 0", "Zoom the timeline"],
  ["o", "This overview"],
];

function suitesCard() {
  const suites = Map.groupBy(rows, suiteOf);
  const lines = [...suites].map(([name, tests]) => {
    const byVerdict = Map.groupBy(tests, (row) => row.verdict);
    const verdicts = Object.keys(VERDICTS).filter((verdict) => byVerdict.has(verdict));
    const share = (verdict) => element(`span.${verdict}`, { style: { flexGrow: byVerdict.get(verdict).length } });
    return [
      name,
      element("div.shares", null, verdicts.map(share)),
      verdicts.map((verdict) => `${byVerdict.get(verdict).length} ${VERDICTS[verdict].word}`).join(", "),
      duration(tests.reduce((sum, row) => sum + row.seconds, 0)),
    ];
  });
  return card("Suites", null, table(["Suite", "", "Verdicts", "Time"], lines));
}

// `lost` is the name in a link that leads to no test.
function showOverview(main, lost) {
  const troubled = rows.filter((row) => isBad(row) || row.flaky);
  const slowest = rows.toSorted((a, b) => b.seconds - a.seconds).slice(0, 8);
  const peak = ({ value, frame, test }) => [element("b", null, shortNumber(value)), ` at frame ${frame} of `, linkTo(test)];
  const trouble = (row) => [sign(row.flaky ? "flaky" : row.verdict), linkTo(row.name), prose(row.note ?? "passed when it was tried again")];
  const keys = ([names, action]) => [names.split(" ").map((name) => element("kbd", null, name)), action];
  const wrong = rows.filter(isBad).length;
  const verdict = run.success ? "passed" : "failed";
  fill(main,
    element("div.heading", null, element(`span.badge.${verdict}`, null, run.complete ? verdict : "stopped"), element("h1", null, wrong ? `${wrong.toLocaleString("en")} of ${count(rows.length, "test")}` : count(rows.length, "test"))),
    lost != null && element("p.notice", null, "This report has no test named ", element("b", null, lost), "."),
    element("p.facts", null, element("span", null, `Retake ${run.retake_version}`)),
    troubled.length > 0 && card("Problems", troubled.length > 100 && element("span.readout", null, `the first 100 of ${troubled.length}`),
      table(null, troubled.slice(0, 100).map(trouble))),
    suitesCard(),
    run.watches.length > 0 && card("Watches over all replays", null,
      table(["Name", "Least", "Greatest"], run.watches.map(({ name, min, max }) => [name, peak(min), peak(max)]))),
    element("div.panes", null,
      card("Slowest", null, table(null, slowest.map((row) => [linkTo(row.name), duration(row.seconds)]))),
      card("Keys", null, table(null, KEYS.map(keys)))));
}

