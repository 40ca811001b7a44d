-- What a player has chosen on the form, and the options that it stands for.

local import = ... ---@type imagemap.Import
local library = import("library/calls") ---@type imagemap.library

local S = core.get_translator("imagemap")

---@class imagemap.form_choices
local choices = {}

---One entry of a dropdown.
---@alias imagemap.Entry {label: string, value: string?, is_streets: boolean?}

---@class imagemap.Choices
---@field file imagemap.Offer?
---@field is_place boolean
---@field entries imagemap.Entry[] A picture's rules, or a place's land cover or streets. The first is automatic.
---@field entry integer
---@field typed table<string, string> By option.
---@field defaults table<string, string> What the file gets for each field that is left empty.
---@field ticks table<string, boolean> Those that have been set. For the others, the file decides.
---@field usual table<string, boolean> The boxes as the file was last read.
---@field is_painting boolean? Whether it was read by the classic rules, and so may get a shore.

local LONGEST_FIELD = 80
local SHORE = "12"
local FIELDS = { "size", "height", "scale", "vscale", "around", "crop_km", "place", "km", "extend_km" }

---By the value of `rules=`.
choices.RULES = {
	drawing = S("Drawing"),
	paint = S("Bright is high"),
	photo = S("Painting on paper"),
	heightmap = S("Heightmap"),
	terrarium = "Terrarium",
	["terrain-rgb"] = "Terrain-RGB",
}

---@return imagemap.Choices
function choices.new()
	return { is_place = false, entries = {}, entry = 1, typed = {}, defaults = {}, ticks = {}, usual = {} }
end

---The files that a download has put side by side belong together.
---@param chosen imagemap.Choices
---@param file imagemap.Offer
---@param offers imagemap.Offer[]
local function list_covers(chosen, file, offers)
	local folder = file.name:match("^.*/") or ""
	for _, offer in ipairs(offers) do
		if (offer.kind == "data" or offer.kind == "streets") and offer.name ~= file.name then
			table.insert(chosen.entries, { label = offer.name, value = offer.name, is_streets = offer.kind == "streets" })
			if file.name:lower() == folder:lower() .. "elevation.tif" and offer.name == folder .. "landcover.tif" then
				chosen.entry = #chosen.entries
			end
		end
	end
end

---@param chosen imagemap.Choices
---@param offers imagemap.Offer[]
local function list_rules(chosen, offers)
	local function add(...)
		for _, rules in ipairs({ ... }) do
			table.insert(chosen.entries, { label = choices.RULES[rules] or rules, value = rules })
		end
	end
	add("drawing", "paint", "photo", "heightmap")
	for _, offer in ipairs(offers) do
		add(offer.kind == "rules" and offer.name or nil)
	end
	-- Last, since few people need them.
	add("terrarium", "terrain-rgb")
end

---Keeps the boxes, but for the crop, which belongs to a file.
---@param chosen imagemap.Choices
---@param file imagemap.Offer
---@param offers imagemap.Offer[]
---@param is_place boolean? If the file has turned out to be other than its name suggests.
function choices.choose(chosen, file, offers, is_place)
	chosen.file, chosen.is_place = file, is_place or is_place == nil and file.kind == "data"
	chosen.entries, chosen.entry, chosen.defaults = { { label = S("Automatic") } }, 1, {}
	chosen.typed.around, chosen.typed.crop_km, chosen.is_painting, chosen.usual = nil, nil, nil, {}
	if chosen.is_place then
		list_covers(chosen, file, offers)
	else
		list_rules(chosen, offers)
	end
end

---Takes what a preview has found. Returns whether that preview no longer shows what is chosen.
---@param chosen imagemap.Choices
---@param offers imagemap.Offer[]
---@param facts imagemap.Facts
---@return boolean
function choices.settle(chosen, offers, facts)
	if chosen.file and chosen.is_place ~= (facts.kind == "place") then
		choices.choose(chosen, chosen.file, offers, not chosen.is_place)
		return true
	end
	local read = facts.resolved
	read.size = math.max(facts.width, facts.length) - 2 * facts.apron
	for _, key in ipairs(FIELDS) do
		chosen.defaults[key] = (chosen.typed[key] or "") == "" and read[key] and tostring(read[key]) or chosen.defaults[key]
	end
	chosen.usual = { decorate = read.decorate == true, blend = read.blend == "auto" }
	chosen.is_painting = facts.kind == "paint"
	if chosen.entry == 1 and choices.RULES[read.rules] then
		chosen.entries[1].label = S("Auto: @1", choices.RULES[read.rules])
	end
	return false
end

---@param chosen imagemap.Choices
---@param box string
---@return boolean
function choices.is_ticked(chosen, box)
	return chosen.ticks[box] or chosen.ticks[box] == nil and chosen.usual[box] == true
end

---@param chosen imagemap.Choices
---@return boolean
function choices.may_have_shore(chosen)
	local rules = chosen.entries[chosen.entry] and chosen.entries[chosen.entry].value
	return rules == "paint" or rules == nil and chosen.is_painting == true
end

---Takes what a client has sent, which may be anything.
---@param chosen imagemap.Choices
---@param fields table<string, string>
function choices.update(chosen, fields)
	local entry = tonumber(fields.entry)
	chosen.entry = chosen.entries[entry] and entry --[[@as integer]] or chosen.entry
	for _, key in ipairs(FIELDS) do
		chosen.typed[key] = fields[key] and fields[key]:trim():gsub("%c", ""):sub(1, LONGEST_FIELD) or chosen.typed[key]
	end
	for _, key in ipairs({ "decorate", "here", "watch", "blend", "shore", "streets" }) do
		if fields[key] then
			chosen.ticks[key] = fields[key] == "true"
		end
	end
end

---@param options [string, string][]
---@param key string
---@param value string?
local function add(options, key, value)
	options[#options + 1] = (value or "") ~= "" and { key, value } or nil
end

---@param chosen imagemap.Choices
---@param options [string, string][]
local function add_scales(chosen, options)
	add(options, "scale", chosen.typed.scale)
	add(options, "vscale", chosen.typed.vscale)
end

---All that a file's preview depends on.
---@param chosen imagemap.Choices
---@return [string, string][]
function choices.options(chosen)
	local options, entry = {}, chosen.entries[chosen.entry] or {}
	if chosen.is_place then
		add(options, entry.is_streets and "osm" or "cover", entry.value)
		add_scales(chosen, options)
		add(options, "around", chosen.typed.around)
		add(options, "km", chosen.typed.crop_km)
	else
		add(options, "rules", entry.value)
		add(options, "size", chosen.typed.size)
		add(options, "height", chosen.typed.height)
		add(options, "shore", chosen.ticks.shore and choices.may_have_shore(chosen) and SHORE or nil)
	end
	add(options, "decorate", chosen.ticks.decorate ~= nil and tostring(chosen.ticks.decorate) or nil)
	return options
end

---@param chosen imagemap.Choices
---@param options [string, string][]
---@return [string, string][]
local function placed(chosen, options)
	add(options, "at", chosen.ticks.here and "here" or nil)
	add(options, "blend", chosen.ticks.blend ~= nil and (chosen.ticks.blend and "auto" or "0") or nil)
	return options
end

---@param chosen imagemap.Choices
---@return [string, string][]
function choices.to_load(chosen)
	return placed(chosen, choices.options(chosen))
end

---@param chosen imagemap.Choices
---@return string
function choices.usual_km(chosen)
	return library.query("usual_km", chosen.ticks.streets == true)
end

---@param chosen imagemap.Choices
---@return [string, string][]
function choices.to_fetch(chosen)
	local options = {}
	add(options, "km", chosen.typed.km)
	-- While the box is untouched, a town that is given by its name gets its streets as it does in chat.
	add(options, "osm", chosen.ticks.streets ~= nil and tostring(chosen.ticks.streets) or nil)
	add_scales(chosen, options)
	return placed(chosen, options)
end

return choices
