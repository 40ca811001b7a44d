---@meta
-- What crosses between Lua and the library. It is never run.
-- The library holds a copy of this file, and is refused at start if the two differ.
-- A call that fails, or panics, returns nil and a message. Messages are in the translator's form.

---@alias imagemap.Pos {x: number, y: number, z: number}
---@alias imagemap.Area {min: imagemap.Pos, max: imagemap.Pos}
---@alias imagemap.Light "keep"|"spread"|"cast"|"update"
---A chunk is "unknown" if it is not on record, and may still have existed.
---@alias imagemap.Past "new"|"recorded"|"unknown"

---@class imagemap.Setup
---@field singlenode boolean
---@field water_level integer
---@field chunk_size imagemap.Pos In mapblocks.
---@field mapgen_limit integer
---@field is_new boolean Whether no land has ever been generated.
---@field game_time integer? As it was last saved.
---@field surround_sea boolean
---@field deep_ores boolean
---@field history_steps integer
---@field nodes table<string, string> Each name and alias, with the node that it means.
---@field liquids string[] The sources of liquid.
---@field optics table<string, "opaque"|"dim"|"clear"> By role and by node, for those that do not shine.
---@field services {three_dep: string?, nlcd: string?, copernicus: string?, worldcover: string?, timeout: number?}

---@class imagemap.Registration
---@field file string Where it was called from.
---@field line integer
---@field name string? Set for a whole legend.
---@field json string As a legend's file would have it.
---@field schematics table<string, string> The bytes of the files that it names.

---@class imagemap.Map
---@field name string
---@field source string
---@field options string
---@field bounds imagemap.Area The footprint, from the lowest bed to the highest thing placed.
---@field sealevel integer
---@field arrival imagemap.Pos
---@field has_land boolean
---@field stored_bytes integer
---@field place table? Set for a real place.

---@class imagemap.Caller
---@field name string? Not set for another mod.
---@field here imagemap.Pos?
---@field may_force boolean

---@class imagemap.Order
---@field action {verb: "load"|"fetch"|"undo"|"redo"|"remove"|"build"|"pack", name: string?}
---@field manner {force: boolean, check: boolean, watch: boolean, ask: boolean}
---@field caller imagemap.Caller

---One of the two is set, to a map's name.
---@alias imagemap.Deed {load: string?, removal: string?}

---@class imagemap.Preparing
---@field fraction number
---@field downloaded integer? Bytes so far, while it is downloading.
---@field deed imagemap.Deed? Set once the new list is known.
---@field map imagemap.Map? The map that is loaded.
---@field replaces boolean
---@field repainted integer? For a new version of a watched map: how many columns differ.
---@field notes string[]

---@alias imagemap.Offer {name: string, kind: "picture"|"data"|"rules"}

---@class imagemap.Facts
---@field name string
---@field kind "paint"|"heightmap"|"photo"|"own"|"place"
---@field options string
---@field width integer
---@field length integer
---@field notes string[]

---@class imagemap.Previewing
---@field fraction number
---@field png string? Set once it is ready.
---@field facts imagemap.Facts? Set with it, for a file.

---@class imagemap.Extent
---@field areas imagemap.Area[] The space of each map that comes or goes, with its rim.
---@field nodes number
---@field existing_nodes number
---@field stretches integer
---@field claim_reach integer How far a claim may reach from the node that makes it.
---@field margin integer How far outside `areas` to look too.
---@field undo_bytes integer
---@field free_bytes integer?

---@class imagemap.History
---@field undo imagemap.Deed[] The next is last.
---@field redo imagemap.Deed[]
---@field bytes integer

---@class imagemap.Kind
---@field name string
---@field wetness "tight"|"floodable"|"sea"|"liquid"
---@field roles string[]
---@field is_ore boolean

---@class imagemap.Extra
---@field pos imagemap.Pos
---@field data string A node's metadata and timer.

---A run is `length * 65536 + value`.
---@class imagemap.Survey
---@field area imagemap.Area
---@field kinds imagemap.Kind[]
---@field nodes number[] Runs of places in `kinds`, from 0.
---@field param2 number[] Runs.
---@field extras imagemap.Extra[]

---@class imagemap.Material
---@field name string A role or a node.
---@field param2 integer
---@field turns integer Quarter turns clockwise.

---@class imagemap.BlockBatch
---@field origin imagemap.Pos
---@field boxes string Six bytes a box: place in `materials` from 0, low byte first, log2(width) * 16 + height - 1, x, y, z.
---@field rock string? Where ores may go: bit (z * 16 + x) * 16 + y, lowest first.

---@class imagemap.Change
---@field area imagemap.Area? The mapblocks to write.
---@field batch imagemap.BlockBatch[]
---@field materials imagemap.Material[]
---@field patch string Eight bytes a run: four for its index in `area`, its length, two for its name, and param2.
---@field names string[]
---@field clear imagemap.Pos[] Nodes whose metadata and timers go.
---@field extras imagemap.Extra[] Metadata and timers to put back.
---@field drains boolean Whether any liquid goes.
---@field emptied imagemap.Pos[] The mapblocks that become plain air.

---@class imagemap.Task
---@field fraction number
---@field slice imagemap.Area? Survey this for `rewrite_slice`.
---@field neighbours imagemap.Pos[] The centres of the chunks whose shell the slice is in.
---@field sky imagemap.Pos? Generate this first.
---@field is_sky_known boolean Whether that is on record as done.
---@field ahead imagemap.Area? Have this read from disk meanwhile.
---@field floor imagemap.Pos? Carry the light down from this mapblock.

---@class imagemap.Daylight
---@field area imagemap.Area
---@field levels string One byte a node, in the order of a VoxelManip.

---@class imagemap.Newborn
---@field change imagemap.Change? Write this first, and only into air.
---@field light imagemap.Light What that needs.
---@field shaded imagemap.Area? Where to cast sunlight again.
---@field daylight imagemap.Daylight? The light to give it, after whatever `light` asks for.
---@field survey imagemap.Area? Survey this for `build_chunk`.

---@class imagemap.Generated
---@field changes imagemap.Change[]
---@field sky imagemap.Pos? Generate this, so that daylight comes down.

---@class imagemap.World
---@field picture_folder fun(self): string, string?
---@field register fun(self, registration: imagemap.Registration): nil, string?
---@field maps fun(self): imagemap.Map[], string?
---@field map_named fun(self, name: string): imagemap.Map, string?
---@field chunks_of fun(self, name: string, first: integer, count: integer): [imagemap.Pos[], integer], string?
---@field chunk_size fun(self): imagemap.Pos, string?
---@field room_for_chunks fun(self, remaining: integer): integer, string?
---@field take_warnings fun(self): string[], string?
---@field to_latlon fun(self, node: imagemap.Pos, name: string?): {lat: number, lon: number}?, string?
---@field ground_at fun(self, lat: number, lon: number, name: string?): imagemap.Pos?, string?
---@field destination fun(self, typed: string): {map: imagemap.Map, feet: imagemap.Pos}, string?
---@field describe_position fun(self, node: imagemap.Pos): string, string?
---@field order fun(self, verb: string, line: string, caller: imagemap.Caller, ask: boolean?): imagemap.Order, string?
---@field load_options fun(self, file: string, options: string): imagemap.Order, string?
---@field load_pairs fun(self, file: string, pairs: [string, string][]): imagemap.Order, string?
---@field order_pairs fun(self, file: string, pairs: [string, string][], caller: imagemap.Caller, watch: boolean, ask: boolean): imagemap.Order, string?
---@field order_fetch fun(self, place: string, pairs: [string, string][], caller: imagemap.Caller, ask: boolean): imagemap.Order, string?
---@field resume fun(self): imagemap.Order?, string?
---@field audit fun(self): boolean, string?
---@field prepare fun(self): imagemap.Preparing, string?
---@field next_probes fun(self): {fraction: number, nodes: imagemap.Pos[]}?, string?
---@field found fun(self, nodes: imagemap.Pos[]): nil, string?
---@field extent fun(self): imagemap.Extent, string?
---@field stretch fun(self, number: integer): imagemap.Area?, string?
---@field touched fun(self, node: imagemap.Pos): string, string?
---@field replaced fun(self, node: imagemap.Pos): string, string?
---@field commit fun(self): nil, string?
---@field drop_order fun(self): nil, string?
---@field end_build fun(self): nil, string?
---@field poll_pack fun(self): {fraction: number, packed: {name: string, path: string}?}, string?
---@field roll_back fun(self): nil, string?
---@field history fun(self): imagemap.History, string?
---@field watched fun(self): string?, string?
---@field poll_watch fun(self): {order: imagemap.Order?, notes: string[]}?, string?
---@field unwatch fun(self): nil, string?
---@field offers fun(self): imagemap.Offer[], string?
---@field preview_file fun(self, viewer: string, file: string, pairs: [string, string][]): nil, string?
---@field preview_map fun(self, viewer: string, name: string): nil, string?
---@field poll_preview fun(self, viewer: string): imagemap.Previewing?, string?
---@field drop_preview fun(self, viewer: string): nil, string?
---@field is_unfinished fun(self): boolean, string?
---@field changing fun(self): imagemap.Area[], string?
---@field next_task fun(self): imagemap.Task?, string?
---@field rewrite_slice fun(self, survey: imagemap.Survey): imagemap.Change, string?
---@field slice_written fun(self): nil, string?
---@field rest fun(self): nil, string?
---@field finished_revision fun(self): integer, string?
---@field retire fun(self, revision: integer): nil, string?
---@field sweep fun(self): boolean, string?
---@field past fun(self, corner: imagemap.Pos): imagemap.Past, string?
---@field newborn fun(self, corner: imagemap.Pos, blank: boolean): imagemap.Newborn, string?
---@field build_chunk fun(self, corner: imagemap.Pos, survey: imagemap.Survey): imagemap.Generated, string?
---@field regrow fun(self, survey: imagemap.Survey, fresh: imagemap.Pos[]): imagemap.Change, string?
---@field leave_bare fun(self, corner: imagemap.Pos): nil, string?
---@field forget_chunk fun(self, corner: imagemap.Pos): nil, string?
---@field reaches fun(self): imagemap.Area[], string?
---@field built_chunks fun(self): imagemap.Pos[], string?
---@field expected fun(self, node: imagemap.Pos): imagemap.Change?, string?
---@field intruded fun(self, written: imagemap.Survey): imagemap.Change, string?
---@field note fun(self, name: string): string, string?
---@field set_note fun(self, name: string, text: string): nil, string?
---@field doubt_chunks fun(self): nil, string?
---@field vouch_until fun(self, game_time: integer): nil, string?
---@field note_survey fun(self, survey: imagemap.Survey): nil, string?
---@field close fun(self, game_time: integer): nil, string?

---@class imagemap.Library
---@field version string
---@field interface string
---@field open fun(folder: string, samples: string, setup: imagemap.Setup): imagemap.World?, string?
---@field subcommand fun(line: string, known: string[]): string?, string
