// @ts-check
// The lines that a page holds: every one with an id from `start` up to `end`, in order.
// A line is never changed in place, so whoever draws them can tell what is new.

export const LIVE_END = Number.MAX_SAFE_INTEGER;
export const MOST_LINES = 400;

export class LineWindow {
  lines = [];
  start = 0;
  end = 0;

  get reachesLiveEnd() {
    return this.end === LIVE_END;
  }

  // Whether the stretch could be added without leaving a hole.
  touches({ start, end }) {
    return this.end > 0 && start <= this.end && (end ?? LIVE_END) >= this.start;
  }

  // Takes the whole stretch, in place of all that is held if the two do not touch.
  add(stretch) {
    const [start, end] = [stretch.start, stretch.end ?? LIVE_END];
    if (this.touches(stretch)) [this.start, this.end] = [Math.min(start, this.start), Math.max(end, this.end)];
    else [this.lines, this.start, this.end] = [[], start, end];
    this.replace(stretch);
  }

  // Takes only the part of the stretch that lies within the window.
  replace({ start, end, lines }) {
    this.lines = [
      ...this.lines.filter(({ id }) => id < start),
      ...lines.filter(({ id }) => id >= this.start && id < this.end),
      ...this.lines.filter(({ id }) => id >= (end ?? LIVE_END)),
    ];
  }

  shift(shifts, linesPerPage) {
    this.lines = this.lines.map((line) => {
      const [, by] = shifts.findLast(([from]) => from <= line.id) ?? [];
      if (!by || !line.page) return line;
      const place = line.page * linesPerPage + line.line - 1 + by;
      return { ...line, page: Math.floor(place / linesPerPage), line: (place % linesPerPage) + 1 };
    });
  }

  // Once there are too many lines, drops those that are far from this id.
  trim(aroundId) {
    const { lines } = this;
    if (lines.length <= MOST_LINES) return;
    const here = lines.findLastIndex(({ id }) => id <= aroundId);
    const limit = Math.max(0, here - Math.floor(MOST_LINES / 3));
    // Cutting within a paragraph would make the rest of it wrap afresh on a narrow screen.
    const opening = lines.findLastIndex((line, index) => index <= limit && line.tokens[0]?.speaker !== undefined);
    const from = limit - opening < MOST_LINES / 8 ? Math.max(0, opening) : limit;
    const to = Math.max(0, here) + MOST_LINES / 2;
    if (from > 0) this.start = lines[from].id;
    if (to < lines.length) this.end = lines[to].id;
    this.lines = lines.slice(from, to);
  }
}
