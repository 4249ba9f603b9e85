// The audit's findings.

import { tool } from "./api.js";
import { visit } from "./camera.js";
import { badge, button, byId, coalesced, counted, fill, filler, make, spaced } from "./dom.js";
import { on, pin, shared } from "./shared.js";
import { thumbnail } from "./thumbnails.js";

const MOST_LISTED = 200;
const LARGE = 50_000; // objects, from which an audit is slow enough to slow the view

const panel = byId("findings");

function card({ handle, kind, severity, objects, count, amount, unit }, index) {
  const more = count > 2 ? ` and ${(count - 2).toLocaleString()} more` : "";
  const words = make(
    "div",
    make("div.row", make("h3.grow", `${index + 1}. ${spaced(kind)}`), badge(severity)),
    make("p", objects.slice(0, 2).join(", ") + more),
    make("small", `${Number(amount.toPrecision(3))} ${unit}`),
  );
  return button(".card.pictured", [thumbnail(handle), words], () => visit(handle));
}

const list = filler(panel, async () => {
  const { findings, counts, objects, unmeasured_sites: left } = (await tool("audit")).data;
  const shown = findings.slice(0, MOST_LISTED);
  const pins = shown.map(({ handle, kind, severity, position, objects }, index) => ({
    position,
    kind: severity,
    label: `${index + 1}`,
    title: `${spaced(kind)}: ${objects[0] ?? handle}`,
    open: () => visit(handle),
  }));
  pin(
    "findings",
    pins.filter(({ kind }) => kind !== "info"),
  );
  const total = Object.values(counts).reduce((sum, each) => sum + each, 0);
  const cut = total > shown.length ? `, the worst ${shown.length}` : "";
  return [
    make("h2", `${counted(total, "finding")}${cut}`),
    shown.map(card),
    !total && make("p.empty", `${counted(objects, "object")} checked.`),
    left > 0 && make("p.empty", `There was no time to check the rooms of ${counted(left, "site")}.`),
  ];
});

const audit = coalesced(async () => {
  if (!panel.querySelector(".card")) fill(panel, make("p.empty", "Auditing…"));
  await list();
});

on("scene", () => {
  if (shared.level.objects < LARGE) return audit();
  pin("findings", []);
  fill(
    panel,
    make("p.empty", "This level is large, so it is audited when you ask."),
    button("", "Audit", audit),
  );
});
