---@meta
-- What crosses between Lua and the core, as MessagePack. rust/world/src/boundary/calls.rs has the other side.
-- It is never run. The library holds a copy of this file, and is refused at start if the two differ.
-- Messages are in the translator's form.

---@alias imagemap.Pos {x: number, y: number, z: number}
---@alias imagemap.Area {min: imagemap.Pos, max: imagemap.Pos}
---@alias imagemap.Light "keep"|"spread"|"cast"|"update"
---A chunk is "unknown" if it is not on record, and may still have existed.
---@alias imagemap.Past "new"|"recorded"|"unknown"

---@alias imagemap.Origin "wild"|"masonry"|"mossy"
---@alias imagemap.Drift "fluid"|"soil"|"plant"
---@alias imagemap.Nature "ground"|"water"|"river_water"|"wood"|"leaves"|"plant"

---@alias imagemap.Optics "opaque"|"dim"|"clear"
---@alias imagemap.Lamp {optics: imagemap.Optics, level: integer}

---@class imagemap.Setup
---@field singlenode boolean
---@field water_level integer
---@field chunk_size imagemap.Pos In mapblocks.
---@field mapgen_limit integer
---@field is_new boolean Whether no land has ever been generated.
---@field game_time integer? As it was last saved.
---@field is_running boolean? Whether only the helper has started again.
---@field surround_sea boolean
---@field deep_ores boolean
---@field history_steps integer
---@field nodes table<string, string> Each name and alias, with the node that it means.
---@field liquids string[] The sources of liquid.
---@field optics table<string, imagemap.Optics> By role and by node, for those that do not shine.
---@field lamps table<string, imagemap.Lamp>? Likewise, for those that do.
---@field natures table<string, imagemap.Nature> By node, for those that a map generator makes land of.
---@field origins table<string, imagemap.Origin> By node, for those that can be there without anyone having placed them.
---@field drifts table<string, imagemap.Drift>? By role and by node, for those that come and go on a map by themselves.
---@field services table<string, string|number> The addresses, the `language` and the `timeout`, as far as they are set.

---@class imagemap.Registration
---@field file string Where it was called from.
---@field line integer
---@field name string? Set for a whole legend.
---@field json string As a legend's file would have it.
---@field schematics table<string, string> The bytes of the files that it names.

---@alias imagemap.Mark {text: string, feet: imagemap.Pos}

---@class imagemap.Map
---@field id integer? Not set in a pack.
---@field name string
---@field source string
---@field options string
---@field bounds imagemap.Area The footprint, from the lowest bed to the highest thing placed.
---@field sealevel integer
---@field arrival imagemap.Pos
---@field yaw number? The way to face there, in degrees. Not set for a map of an earlier release.
---@field has_land boolean
---@field stored_bytes integer
---@field place table? Set for a real place.
---@field marks imagemap.Mark[] Those from its file of marks.

---@class imagemap.StoredNames
---@field json string
---@field apron integer Columns on each side of the map that the JSON does not count.

---@class imagemap.Caller
---@field name string? Not set for another mod.
---@field here imagemap.Pos?
---@field may_force boolean
---@field language string?

---One is set, to a map's name or a step's number.
---@alias imagemap.Operation {load: string?, removal: string?, repaint: string?, extension: string?, reset: string?, restore: integer?, forgetting: integer?, rollback: integer?}

---@class imagemap.Summary
---@field verb "load"|"fetch"|"extend"|"undo"|"redo"|"remove"|"hint"|"reset"|"restore"|"forget"
---@field caller string?
---@field is_forced boolean
---@field operation imagemap.Operation
---@field map imagemap.Map? The map that is loaded.
---@field replaces boolean
---@field repainted integer? For a new version of a watched map: how many columns differ.
---@field put_away integer How many nodes with contents have gone into the store.
---@field notes string[]

---@alias imagemap.Offer {name: string, kind: "picture"|"data"|"rules"|"streets"}

---@class imagemap.Facts
---@field name string
---@field kind "drawing"|"paint"|"heightmap"|"photo"|"own"|"place"
---@field resolved table<string, string|number|boolean> How the file was read, by option.
---@field width integer
---@field length integer
---@field apron integer Of those nodes, on each side.
---@field notes string[]

---A picture for /imagemap map.
---@class imagemap.Layer
---@field texture string The name of its file.
---@field width integer
---@field height integer
---@field inset integer Columns on each side of the map that it does not cover.
---@field bytes string Not set in a pack.

---@class imagemap.Previewing
---@field fraction number
---@field png string? Set once it is ready.
---@field facts imagemap.Facts? Set with it, for a file.
---@field layers imagemap.Layer[]? Set in place of both, for a chart.

---@class imagemap.Extent
---@field areas imagemap.Area[] The space of each map that comes or goes, with its rim.
---@field nodes number
---@field existing_nodes number
---@field stretches integer
---@field claim_reach integer How far a claim may reach from the node that makes it.
---@field margin integer How far outside `areas` to look too.
---@field undo_bytes integer
---@field free_bytes integer?

---@alias imagemap.Holdings {built: integer, contents: integer, is_uncounted: boolean}

---@class imagemap.HistoryStep
---@field number integer
---@field operation imagemap.Operation? Not set for the step of repairs.
---@field is_after boolean Whether its maps are those that the operation made.
---@field left_at integer? In seconds since 1970.
---@field maps string[]
---@field holdings imagemap.Holdings
---@field reached_by "undo"|"redo"|nil

---@class imagemap.History
---@field steps imagemap.HistoryStep[] The oldest first.
---@field undo imagemap.Operation[] The next is last.
---@field redo imagemap.Operation[]
---@field bytes integer

---@class imagemap.Kind
---@field name string
---@field wetness "tight"|"floodable"|"sea"|"liquid"
---@field roles string[]
---@field is_ore boolean

---@class imagemap.Extra
---@field pos imagemap.Pos
---@field data string A node's metadata and timer.
---@field has_contents boolean? In a survey: whether it has metadata that no map has written.

---A run has four bytes: its length and its value, low bytes first.
---@class imagemap.Survey
---@field area imagemap.Area
---@field kinds imagemap.Kind[]
---@field nodes string Runs of places in `kinds`, from 0.
---@field param2 string Runs.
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

---@class imagemap.Slice
---@field area imagemap.Area
---@field neighbours imagemap.Pos[] The centres of the chunks whose shell it is in.
---@field sky imagemap.Pos? Generate this first.
---@field is_sky_known boolean Whether that is on record as done.
---@field author string? Set if it matters whether someone other than this player has claimed any of it by now.

---@class imagemap.Changing
---@field area imagemap.Area The box around the nodes of one mapblock that are about to change.
---@field nodes string Bit (z * 16 + x) * 16 + y, lowest first.

---@class imagemap.Claim
---@field pos imagemap.Pos A protected node that would be touched.
---@field owner string?

---@class imagemap.Contents
---@field count integer
---@field kinds [string, integer][] Each node's name and number, the most frequent first.

---@alias imagemap.Changes {dug: integer, placed: integer, contents: integer}

---One of the three is set.
---@alias imagemap.Reason {core: string?, host: string?, protected: imagemap.Claim}

---Its kind says which fields it has, as `Outcome` in world/job/task.rs does.
---@class imagemap.Outcome
---@field kind "changed"|"checked"|"compared"|"question"|"done"|"stopped"|"stuck"
---@field summary imagemap.Summary
---@field extent imagemap.Extent
---@field claims imagemap.Claim[]
---@field contents imagemap.Contents
---@field map string
---@field changes imagemap.Changes
---@field message string
---@field reason imagemap.Reason
---@field aftermath string
---@field obstacle imagemap.Reason

---Its kind says which fields it has, as `Task` in world/job/task.rs does. jobs/tasks.lua has a function for each.
---@class imagemap.Task
---@field kind string
---@field nodes imagemap.Pos[]
---@field extent imagemap.Extent
---@field most integer
---@field regions imagemap.Area[]
---@field committed [imagemap.Summary, imagemap.Extent]?
---@field area imagemap.Area
---@field may_generate boolean
---@field ahead imagemap.Area?
---@field existing imagemap.Area[]
---@field claim_reach integer
---@field slice imagemap.Slice
---@field change imagemap.Change
---@field chunk imagemap.Pos
---@field block imagemap.Pos
---@field revision integer
---@field feet imagemap.Pos
---@field yaw number?
---@field map string
---@field parts imagemap.Area[]
---@field chunks integer
---@field outcome imagemap.Outcome

---@class imagemap.Step
---@field label string
---@field fraction number
---@field may_pause boolean Whether the server may run before the task is done.
---@field task imagemap.Task
---@field events imagemap.Events? Set when the job is over.

---@alias imagemap.Watching {caller: string, map: string}

---@class imagemap.Events
---@field reply string? For whoever gave the order.
---@field notice {to: string?, lines: string[], tone: "plain"|"failure"|"recovery"}?
---@field started {caller: string?, label: string, has_order: boolean}? A job whose steps are now to be asked for.
---@field is_stopping boolean Whether the task under way is to be given up.
---@field watching imagemap.Watching?
---@field to_forget imagemap.HistoryStep? What `forget` would take away, once it is confirmed.

---@class imagemap.Daylight
---@field area imagemap.Area
---@field levels string|integer[] Each node's param1, in the order of a VoxelManip.

---@class imagemap.FirstStep
---@field change imagemap.Change? Write this first, and only into air.
---@field light imagemap.Light What that needs.
---@field shaded imagemap.Area? Where to cast sunlight again.
---@field daylight imagemap.Daylight? The light to give it, after whatever `light` asks for.
---@field survey imagemap.Area? Survey this for "surveyed".

---@class imagemap.Generated
---@field changes imagemap.Change[]
---@field sky imagemap.Pos? Generate this, so that daylight comes down.

---@alias imagemap.OrderKind "line"|"load"|"load_line"|"fetch"|"extend"|"remove"|"resume"|"cancel"|"unwatch"|"poll_watch"
---@alias imagemap.Answer "done"|"failed"|"found"|"claims"|"contents"|"changes"|"survey"|"claimed"
---@alias imagemap.ChunkEvent "past"|"generated"|"surveyed"|"regrown"|"left_bare"|"lost"|"failed"|"expected"|"intruded"|"edited"
---@alias imagemap.Question "subcommand"|"options_help"|"usual_km"|"maps"|"map_named"|"history"|"warnings"|"finished_revision"|"reaches"|"built_chunks"|"note"|"offers"|"to_latlon"|"ground_at"|"feet_at"|"as_made"|"destination"|"describe_position"|"gazetteer"|"chunk_of_map"|"room_for_chunks"|"stretch"|"touched"|"replaced"|"changing"|"unsettled_by"

---A call is a map with one entry, from its name to what it carries. The answer has `value`, or `error` and `kind`.
---@class imagemap.Calls
---@field open fun(setup: imagemap.Setup): {chunk_size: imagemap.Pos, picture_folder: string}
---@field close fun(game_time: integer)
---@field order fun(kind: imagemap.OrderKind, details: any): imagemap.Events
---@field step fun(answer: imagemap.Answer, details: any): imagemap.Step
---@field chunk fun(event: imagemap.ChunkEvent, details: any): any
---@field query fun(question: imagemap.Question, details: any): any
---@field preview fun(what: "file"|"map"|"chart"|"poll"|"drop", details: any): imagemap.Previewing?
---@field record fun(what: "registration"|"note"|"running"|"retire"|"sweep"|"step_end"|"settled", details: any): boolean?

---Takes a call's bytes, and gives its answer's. It gives nothing if the helper has died, and starts a new one for the
---next call. With no call, it ends the helper.
---@alias imagemap.Gate fun(request: string?): string?

---@class imagemap.Library
---@field version string
---@field interface string
---@field open fun(folder: string, samples: string): imagemap.Gate
