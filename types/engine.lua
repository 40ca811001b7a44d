---@meta
-- The parts of the engine's API that the mod uses, for the type checker.

---@alias core.Node {name: string, param1: integer, param2: integer}

---@class core.VoxelManip
---@field get_data fun(self, buffer: integer[]?): integer[]
---@field set_data fun(self, data: integer[])
---@field get_param2_data fun(self, buffer: integer[]?): integer[]
---@field set_param2_data fun(self, data: integer[])
---@field get_light_data fun(self, buffer: integer[]?): integer[]
---@field set_light_data fun(self, data: integer[])
---@field get_emerged_area fun(self): imagemap.Pos, imagemap.Pos
---@field get_node_at fun(self, pos: imagemap.Pos): core.Node
---@field set_node_at fun(self, pos: imagemap.Pos, node: {name: string, param2: integer})
---@field set_lighting fun(self, light: {day: integer, night: integer}, min: imagemap.Pos, max: imagemap.Pos)
---@field calc_lighting fun(self, min: imagemap.Pos, max: imagemap.Pos)
---@field write_to_map fun(self, light: boolean?)
---@field update_liquids fun(self)
---@field close fun(self)? From 5.13.

---@class core.Meta
---@field get_string fun(self, key: string): string
---@field set_string fun(self, key: string, value: string)
---@field get_int fun(self, key: string): integer
---@field set_int fun(self, key: string, value: integer)
---@field get fun(self, key: string): string?
---@field contains fun(self, key: string): boolean
---@field to_table fun(self): table?
---@field from_table fun(self, contents: table?)
---@field mark_as_private fun(self, keys: string[])
---@field get_inventory fun(self): table

---@class core.Timer
---@field is_started fun(self): boolean
---@field get_timeout fun(self): number
---@field get_elapsed fun(self): number
---@field set fun(self, timeout: number, elapsed: number)
---@field stop fun(self)

---@class core.Object
---@field get_luaentity fun(self): table?
---@field get_properties fun(self): table?
---@field get_attach fun(self): table?
---@field get_pos fun(self): imagemap.Pos
---@field set_pos fun(self, pos: imagemap.Pos)
---@field get_velocity fun(self): imagemap.Pos?
---@field set_velocity fun(self, velocity: imagemap.Pos)

---@class core.Player
---@field get_player_name fun(self): string
---@field get_armor_groups fun(self): table<string, integer>
---@field set_armor_groups fun(self, groups: table<string, integer>)
---@field get_nametag_attributes fun(self): {color: {a: integer}?}
---@field get_clouds fun(self): {height: number}
---@field set_clouds fun(self, clouds: {height: number})
---@field get_meta fun(self): core.Meta
---@field get_pos fun(self): imagemap.Pos
---@field set_pos fun(self, pos: imagemap.Pos)
---@field set_look_horizontal fun(self, radians: number)
---@field set_look_vertical fun(self, radians: number)
---@field get_attach fun(self): table?
---@field set_detach fun(self)
---@field get_velocity fun(self): imagemap.Pos
---@field add_velocity fun(self, velocity: imagemap.Pos)
---@field get_physics_override fun(self): {gravity: number}
---@field set_physics_override fun(self, changes: {gravity: number})
---@field send_mapblock fun(self, block: imagemap.Pos): boolean
---@field hud_add fun(self, element: table): integer
---@field hud_change fun(self, id: integer, field: string, value: any)
---@field hud_remove fun(self, id: integer)

---@class core.Settings
---@field get fun(self, name: string): string?
---@field get_bool fun(self, name: string, default: boolean): boolean

---@class core
---@field CONTENT_AIR integer
---@field CONTENT_IGNORE integer
---@field CONTENT_UNKNOWN integer
---@field EMERGE_CANCELLED integer
---@field EMERGE_ERRORED integer
---@field callback_origins table<function, table>
---@field features table<string, boolean>
---@field settings core.Settings
---@field registered_aliases table<string, string>
---@field registered_biomes table<any, table>
---@field registered_chatcommands table<string, table>
---@field registered_decorations table<any, table>
---@field registered_entities table<string, table>
---@field registered_nodes table<string, table?>
---@field registered_ores table<any, table>
---@field registered_on_chat_messages function[]
---@field registered_on_generateds function[]
---@field registered_on_prejoinplayers function[]
---@field registered_on_respawnplayers function[]
---@field after fun(seconds: number, callback: function, ...)
---@field chat_send_all fun(text: string)
---@field chat_send_player fun(name: string, text: string)
---@field check_player_privs fun(player: core.Player|string, privilege: string): boolean
---@field close_formspec fun(name: string, form: string)
---@field colorize fun(colour: string, text: string): string
---@field compress fun(bytes: string, method: "deflate"): string
---@field decode_base64 fun(text: string): string
---@field decompress fun(bytes: string): string
---@field deserialize fun(text: string): any
---@field dynamic_add_media fun(options: {filepath: string, to_player: string}, callback: function): boolean
---@field emerge_area fun(min: imagemap.Pos, max: imagemap.Pos, callback: function?)
---@field encode_base64 fun(bytes: string): string
---@field find_nodes_in_area fun(min: imagemap.Pos, max: imagemap.Pos, names: string[]): imagemap.Pos[]
---@field find_nodes_with_meta fun(min: imagemap.Pos, max: imagemap.Pos): imagemap.Pos[]
---@field load_area fun(min: imagemap.Pos, max: imagemap.Pos)
---@field get_node_light fun(pos: imagemap.Pos, time_of_day: number): integer?
---@field fix_light fun(min: imagemap.Pos, max: imagemap.Pos): boolean
---@field formspec_escape fun(text: string): string
---@field get_connected_players fun(): core.Player[]
---@field get_content_id fun(name: string): integer
---@field get_current_modname fun(): string
---@field get_decoration_id fun(name: string): integer?
---@field get_dir_list fun(path: string, folders: boolean?): string[]
---@field get_gametime fun(): integer
---@field get_item_group fun(name: string, group: string): integer
---@field get_mapgen_chunksize (fun(): imagemap.Pos)? From 5.15.
---@field get_mapgen_object fun(name: "voxelmanip"|"gennotify"): any
---@field get_mapgen_setting fun(name: string): string?
---@field get_mapgen_setting_noiseparams fun(name: string): table?
---@field get_meta fun(pos: imagemap.Pos): core.Meta
---@field get_mod_storage fun(): core.Meta
---@field get_modpath fun(name: string): string
---@field get_name_from_content_id fun(id: integer): string
---@field get_node fun(pos: imagemap.Pos): core.Node
---@field get_node_or_nil fun(pos: imagemap.Pos): core.Node?
---@field get_node_timer fun(pos: imagemap.Pos): core.Timer
---@field get_objects_in_area fun(min: imagemap.Pos, max: imagemap.Pos): core.Object[]
---@field get_perlin fun(parameters: table): table
---@field get_player_information fun(name: string): {lang_code: string?}?
---@field get_player_by_name fun(name: string): core.Player?
---@field get_player_privs fun(name: string): table<string, true?>
---@field get_player_window_information (fun(name: string): {size: table, real_gui_scaling: number}?)? From 5.7.
---@field get_timeofday fun(): number
---@field get_translated_string fun(language: string, text: string): string
---@field get_translator fun(domain: string): fun(sentence: string, ...: any): string
---@field get_us_time fun(): number
---@field get_value_noise (fun(parameters: table): table)? From 5.12.
---@field get_voxel_manip fun(min: imagemap.Pos?, max: imagemap.Pos?): core.VoxelManip
---@field get_worldpath fun(): string
---@field hash_node_position fun(pos: imagemap.Pos): number
---@field ipc_get fun(key: string): any From 5.10.
---@field ipc_set fun(key: string, value: any) From 5.10.
---@field is_protected fun(pos: imagemap.Pos, name: string): boolean
---@field is_yes fun(text: string): boolean
---@field line_of_sight fun(from: imagemap.Pos, to: imagemap.Pos): boolean
---@field log fun(level: "error"|"warning"|"action"|"info", text: string)
---@field mkdir fun(path: string): boolean
---@field override_chatcommand fun(name: string, changes: table)
---@field parse_json fun(text: string): any
---@field place_schematic_on_vmanip fun(manip: core.VoxelManip, pos: imagemap.Pos, schematic: integer?, ...)
---@field pos_to_string fun(pos: imagemap.Pos): string
---@field read_schematic fun(schematic: any, options: table): table?
---@field register_chatcommand fun(name: string, definition: table)
---@field register_globalstep fun(callback: fun(seconds: number))
---@field register_lbm fun(definition: table)
---@field register_mapgen_script fun(path: string) From 5.9.
---@field register_node fun(name: string, definition: table)
---@field register_on_dignode fun(callback: fun(pos: imagemap.Pos))
---@field register_on_joinplayer fun(callback: fun(player: core.Player))
---@field register_on_leaveplayer fun(callback: fun(player: core.Player))
---@field register_on_mods_loaded fun(callback: fun())
---@field register_on_newplayer fun(callback: fun(player: core.Player): any)
---@field register_on_player_hpchange fun(callback: function, is_modifier: true)
---@field register_on_player_receive_fields fun(callback: function)
---@field register_on_prejoinplayer fun(callback: fun(name: string): string?)
---@field register_on_protection_violation fun(callback: fun(pos: imagemap.Pos, name: string))
---@field register_on_respawnplayer fun(callback: fun(player: core.Player): boolean)
---@field register_on_shutdown fun(callback: fun())
---@field register_privilege fun(name: string, definition: table)
---@field register_schematic fun(schematic: table): integer
---@field request_insecure_environment fun(): table?
---@field safe_file_write fun(path: string, contents: string): boolean
---@field save_gen_notify fun(id: string, value: any): boolean On the generator's thread.
---@field serialize fun(value: any): string
---@field set_gen_notify fun(flags: string|table, decorations: integer[]?, custom: string[]?)
---@field set_mapgen_setting fun(name: string, value: string, overrides: boolean)
---@field set_player_privs fun(name: string, privileges: table<string, true?>)
---@field set_timeofday fun(time: number)
---@field setting_get_pos fun(name: string): imagemap.Pos?
---@field show_formspec fun(name: string, form: string, formspec: string)
---@field string_to_pos fun(text: string): imagemap.Pos?
---@field strip_colors fun(text: string): string
---@field swap_node fun(pos: imagemap.Pos, node: {name: string, param2: integer?})
---@field transforming_liquid_add fun(pos: imagemap.Pos)
---@field write_json fun(value: any): string?
core = {}

---@class vector
---@field new fun(x: number, y: number, z: number): imagemap.Pos
---@field copy fun(pos: imagemap.Pos): imagemap.Pos
---@field round fun(pos: imagemap.Pos): imagemap.Pos
---@field floor fun(pos: imagemap.Pos): imagemap.Pos
---@field offset fun(pos: imagemap.Pos, x: number, y: number, z: number): imagemap.Pos
---@field add fun(pos: imagemap.Pos, amount: number|imagemap.Pos): imagemap.Pos
---@field subtract fun(pos: imagemap.Pos, amount: number|imagemap.Pos): imagemap.Pos
---@field divide fun(pos: imagemap.Pos, amount: number): imagemap.Pos
---@field multiply fun(pos: imagemap.Pos, amount: number): imagemap.Pos
---@field apply fun(pos: imagemap.Pos, each: fun(axis: number): number): imagemap.Pos
---@field sort fun(one: imagemap.Pos, other: imagemap.Pos): imagemap.Pos, imagemap.Pos
---@field equals fun(one: imagemap.Pos, other: imagemap.Pos): boolean
---@field distance fun(from: imagemap.Pos, to: imagemap.Pos): number
---@field length fun(v: imagemap.Pos): number
---@field angle fun(a: imagemap.Pos, b: imagemap.Pos): number
vector = {}

---@class VoxelArea
---@field ystride integer
---@field zstride integer
---@field index fun(self, x: number, y: number, z: number): integer
---@field position fun(self, index: integer): imagemap.Pos
---@field new fun(self, edges: {MinEdge: imagemap.Pos, MaxEdge: imagemap.Pos}): VoxelArea
---@field iter fun(self, ...: number): fun(): integer
VoxelArea = {}

DIR_DELIM = "/"

---@param number number
---@return integer
function math.round(number) end

---@param text string
---@return string
function string.trim(text) end

---@param text string
---@param separator string
---@return string[]
function string.split(text, separator) end

---@param list any[]
---@param value any
---@return integer
function table.indexof(list, value) end

---@param list any[]
---@param more any[]
function table.insert_all(list, more) end

---@generic T: table
---@param original T
---@return T
function table.copy(original) end
