// What the boards' editors are made of. editor.js says what a board's `editing` holds.

// A brush that writes a value into one of the draft's tables, such as `rows`.
export const brush = (name, value, table = "rows") => ({ name, paint: (draft, row, column) => (draft[table][row][column] = value) });
export const emptied = (rows) => rows.map((row) => row.map(() => 0));
// `letters` has one for each value of a cell.
export const spelled = (rows, letters, between = "") => rows.map((row) => row.map((cell) => letters[cell]).join("")).join(between);
