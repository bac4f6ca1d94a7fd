// Painting a 2048 board on a canvas, at rest or in the middle of a move.

// By rank, from the tile 2. Larger tiles go round the last eight again.
const COLOURS = [
  "#f3ecdf", "#efdcb4", "#f4b56e", "#f09450", "#e8714f", "#cf4631", "#ecd466", "#e6c33f",
  "#d9ab1c", "#8fbf4a", "#2f8059", "#247f93", "#3467b5", "#6650b5", "#9a44a3", "#30343b",
];
const DARK_TEXT = new Set([0, 1, 2, 3, 4, 6, 7, 8, 9]);
const SLIDING = 0.5; // The share of an animation before tiles merge and appear.
const LEAST_TEXT_PIXELS = 17, LEAST_PATH_FONT_PIXELS = 12;
export const READABLE_CELL_PIXELS = 40; // In such a cell, a path's number fits beside the tile's.

// Where each tile travels. This is only for the eye: the board that results is the server's.
export function motionsOf(rows, move) {
  const vertical = move === "up" || move === "down", backward = move === "down" || move === "right";
  const [lines, length] = vertical ? [rows[0].length, rows.length] : [rows.length, rows[0].length];
  const motions = [];
  for (let line = 0; line < lines; line++) {
    const cellAt = (place) => {
      const along = backward ? length - 1 - place : place;
      return vertical ? [along, line] : [line, along];
    };
    let free = 0, mergeable = 0;
    for (let place = 0; place < length; place++) {
      const from = cellAt(place), tile = rows[from[0]][from[1]];
      if (!tile) continue;
      const merges = tile === mergeable;
      motions.push({ tile, from, to: cellAt(merges ? free - 1 : free++), merges });
      mergeable = merges ? 0 : tile;
    }
  }
  return motions;
}

export function paint(canvas, layout, view, moving, { cursor, path }) {
  const { cell, left, top, width, height } = layout, pen = canvas.getContext("2d"), { rows } = view;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  const centre = (row, column) => [left + (column + 0.5) * cell, top + (row + 0.5) * cell];
  const square = (row, column, scale, colour) => {
    const [x, y] = centre(row, column), side = 0.88 * cell * scale;
    if (x < -cell || y < -cell || x > width + cell || y > height + cell) return null;
    pen.fillStyle = colour;
    if (cell < LEAST_TEXT_PIXELS) return pen.fillRect(x - side / 2, y - side / 2, side, side);
    pen.beginPath();
    pen.roundRect(x - side / 2, y - side / 2, side, side, side * 0.06);
    pen.fill();
    return [x, y];
  };
  const drawTile = (tile, row, column, scale = 1) => {
    const rank = Math.log2(tile), shade = rank <= COLOURS.length ? rank - 1 : 8 + ((rank - 1) % 8);
    // Where there is no room for its number, a larger tile is drawn larger.
    const size = cell < LEAST_TEXT_PIXELS ? Math.min(0.5 + rank / 20, 1.1) : 1;
    const at = square(row, column, scale * size, COLOURS[shade]);
    if (!at) return;
    const text = rank < 20 ? `${tile}` : `2^${rank}`;
    pen.fillStyle = DARK_TEXT.has(shade) ? "#33291c" : "#fff";
    pen.font = `700 ${Math.round(cell * scale * Math.min(0.4, 1 / text.length))}px system-ui, sans-serif`;
    pen.fillText(text, at[0], at[1] + cell * 0.02);
  };

  rows.forEach((tiles, row) => tiles.forEach((_, column) => square(row, column, 1, "#ffffff2b")));
  if (moving && moving.progress < SLIDING) {
    const share = 1 - (1 - moving.progress / SLIDING) ** 2;
    for (const { tile, from, to } of moving.motions) {
      drawTile(tile, from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share);
    }
    return;
  }
  const scales = moving ? popping(moving, view.last[1]) : null;
  rows.forEach((tiles, row) => tiles.forEach((tile, column) => {
    if (tile) drawTile(tile, row, column, scales?.get(`${row},${column}`) ?? 1);
  }));
  drawPath(pen, path.map(([row, column]) => centre(row, column)), cell);
  if (cursor) {
    const [x, y] = centre(...cursor);
    Object.assign(pen, { strokeStyle: "#0b57d0", lineWidth: Math.max(cell * 0.04, 2) });
    pen.strokeRect(x - cell * 0.46, y - cell * 0.46, cell * 0.92, cell * 0.92);
  }
}

// Merged tiles swell, and the new one grows.
function popping({ motions, progress }, newTile) {
  const share = (progress - SLIDING) / (1 - SLIDING), swollen = 1 + 0.16 * Math.sin(Math.PI * share);
  const scales = new Map(motions.filter(({ merges }) => merges).map(({ to }) => [`${to}`, swollen]));
  if (newTile) scales.set(`${newTile.split(/[@,]/).slice(1).map((place) => place - 1)}`, share);
  return scales;
}

// A chain or path runs through the cells' corners, clear of their numbers. Only neighbours are joined.
function drawPath(pen, centres, cell) {
  const font = Math.max(cell * 0.13, LEAST_PATH_FONT_PIXELS), radius = font * 0.68, numbered = cell >= READABLE_CELL_PIXELS;
  const shift = numbered ? cell / 2 - radius * 0.8 : cell * 0.39, points = centres.map(([x, y]) => [x - shift, y - shift]);
  Object.assign(pen, { strokeStyle: "#0b57d0", lineWidth: Math.max(cell * 0.025, 1), lineJoin: "round" });
  pen.beginPath();
  for (const [place, [x, y]] of points.entries()) {
    const [fromX, fromY] = points[place - 1] ?? [x, y];
    if (Math.hypot(x - fromX, y - fromY) < 1.5 * cell) pen.lineTo(x, y);
    else pen.moveTo(x, y);
  }
  pen.stroke();
  pen.font = `700 ${font}px system-ui, sans-serif`;
  for (const [place, [x, y]] of numbered ? points.entries() : []) {
    const width = Math.max(2 * radius, pen.measureText(place + 1).width + radius / 2);
    pen.beginPath();
    pen.roundRect(x - radius, y - radius, width, 2 * radius, radius);
    pen.fillStyle = "#0b57d0";
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(place + 1, x - radius + width / 2, y + font * 0.05);
  }
}
