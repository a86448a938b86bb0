// What the page is told of the build. The longest lists hold arrays, not objects, to keep the page small.
//
// A *place* is a source line: its row when a unit's files are laid end to end with a heading above each. Place 0 is
// the first heading, and stands for "none". Addresses are hexadecimal text, since a number could not hold them all.

/**
 * @typedef {object} Build
 * @property {string} command
 * @property {string} target
 * @property {string} signature
 * @property {Stage[]} stages
 * @property {string} messages All that was written to standard error.
 * @property {Unit[]} units
 * @property {?Program} program
 *
 * @typedef {{name: string, state: "done" | "failed" | "not-run", product: string, sentences: string[]}} Stage
 */

/**
 * @typedef {object} Unit
 * @property {string} path
 * @property {string} object
 * @property {?string} failedStage
 * @property {{path: string, lines: string[]}[]} files
 * @property {?{rows: (TokenRow | Fold)[], replacements: Replacement[]}} preprocessed
 * @property {?TreeNode[]} tree Parents come before their children.
 * @property {IrFunction[]} functions
 * @property {AssemblyRow[]} machine
 */

/**
 * @typedef {[text: string, kind: string, followsSpace: number, isFromMacro: number]} Token
 * @typedef {{place: number, last: number, tokens: Token[]}} TokenRow
 * @typedef {{place: number, header: string, lines: string[], tokenCount: number}} Fold
 * @typedef {{text: string, origin: string, place: number}} MacroDefinition
 * @typedef {{place: number, before: string, after: string, definition: ?MacroDefinition}} Replacement
 * @typedef {[label: string, type: string, role: string, place: number, parent: ?number]} TreeNode
 */

/**
 * A label has its block's number, and an exit has those of its targets.
 * @typedef {[text: string, place: number, kind?: "heading" | "label" | "exit", blocks?: number[]]} IrRow
 *
 * `start` counts in the version before the pass, and `added` indexes the function's rows.
 * @typedef {[start: number, removed: number, added: number[]]} Edit
 * @typedef {{pass: string, edits: Edit[]}} Change
 * @typedef {{name: string, isKept: boolean, passesRun: number, rows: IrRow[], changes: Change[]}} IrFunction
 */

/**
 * @typedef {[text: string, place: number, bytes?: Bytes]} AssemblyRow
 * @typedef {[offset: number, size: number, digits: string, holes: Hole[], address: ?string, linked: ?string]} Bytes
 * @typedef {{start: number, size: number, relocation: string, symbol: string, addend: string, filling: ?Filling}} Hole
 * @typedef {{terms: [meaning: string, value: string][], value: string, remark: ?string}} Filling
 */

/**
 * @typedef {{path: string, symbols: BoundSymbol[], members: Member[], image: ?Image}} Program
 * @typedef {{name: string, supplier: string, file: string, users: string[], address: ?string}} BoundSymbol
 * @typedef {{name: string, symbol: ?string, user: ?string}} Member
 * @typedef {{segments: Segment[], loader: Loader, route: Step[]}} Image
 * @typedef {{name: string, address: string, offset: number, size: number, parts: Part[]}} Section
 * @typedef {{file: ?string, name: string, offset: number, size: number}} Part
 * @typedef {{symbol: string, file: string, address: string, references: string[]}} Step
 * @typedef {{symbol: string, relocation: string, address: string, section: string, stub: ?string}} Lookup
 *
 * @typedef {object} Segment
 * @property {string} address
 * @property {number} offset From the first segment, as a section's is from its segment and a part's from its section.
 * @property {number} size
 * @property {boolean} hasHeaders It starts with the file's own headers.
 * @property {string[]} rights
 * @property {Section[]} sections
 *
 * @typedef {object} Loader
 * @property {?string} interpreter
 * @property {string[]} libraries
 * @property {Lookup[]} lookups
 * @property {number} relativeCount
 * @property {boolean} isLazy
 * @property {string[]} constructors
 */

/**
 * Every pane shows one unit, and follows the selected line.
 * @typedef {{load(unit: Unit): void, select(place: number): void}} Pane
 * @typedef {(place: number) => void} PickPlace
 */

export {};
