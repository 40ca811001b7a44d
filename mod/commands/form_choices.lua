-- What a player has chosen on the form, and the options that it stands for.

local S = core.get_translator("imagemap")

---@class imagemap.form_choices
local choices = {}

---One entry of a dropdown.
---@alias imagemap.Entry {label: string, value: string?}

---@class imagemap.Choices
---@field file imagemap.Offer
---@field is_place boolean
---@field entries imagemap.Entry[] The rules for a picture, or the land cover for a place.
---@field entry integer? Not set until the first preview has said what the file is.
---@field numbers table<string, string> As they were typed, by option.
---@field decorate boolean?
---@field here boolean?
---@field watch boolean?

local LONGEST_NUMBER = 20

---@param own imagemap.Choices
---@return string[]
function choices.number_keys(own)
	return own.is_place and { "scale", "vscale" } or { "size", "height" }
end

---@param file imagemap.Offer
---@return imagemap.Choices
function choices.new(file)
	return { file = file, is_place = file.kind == "data", entries = {}, numbers = {} }
end

---The files that a download has put side by side belong together.
---@param own imagemap.Choices
---@param offers imagemap.Offer[]
local function list_covers(own, offers)
	own.entries, own.entry = { { label = S("Automatic") } }, 1
	local folder = own.file.name:match("^.*/") or ""
	for _, offer in ipairs(offers) do
		if offer.kind == "data" and offer ~= own.file then
			table.insert(own.entries, { label = offer.name, value = offer.name })
			if own.file.name:lower() == folder:lower() .. "elevation.tif" and offer.name == folder .. "landcover.tif" then
				own.entry = #own.entries
			end
		end
	end
end

---@param own imagemap.Choices
---@param offers imagemap.Offer[]
---@param rules string? Those that the file was read with.
local function list_rules(own, offers, rules)
	own.entries = {
		{ label = S("Drawing"), value = "paint" },
		{ label = S("Photo"), value = "photo" },
		{ label = S("Heightmap"), value = "heightmap" },
	}
	for _, offer in ipairs(offers) do
		own.entries[#own.entries + 1] = offer.kind == "rules" and { label = offer.name, value = offer.name } or nil
	end
	-- Last, since few people need them.
	table.insert(own.entries, { label = "Terrarium", value = "terrarium" })
	table.insert(own.entries, { label = "Terrain-RGB", value = "terrain-rgb" })
	own.entry = 1
	for place, entry in ipairs(own.entries) do
		own.entry = entry.value == rules and place or own.entry
	end
end

---Fills the dropdown, once the first preview has ended.
---@param own imagemap.Choices
---@param offers imagemap.Offer[]
---@param facts imagemap.Facts? What the file turned out to be, if it could be read.
---@return boolean is_outdated Whether that preview no longer shows what is chosen.
function choices.settle(own, offers, facts)
	own.is_place = facts and facts.kind == "place" or not facts and own.is_place
	if own.is_place then
		list_covers(own, offers)
		return own.entry > 1
	end
	list_rules(own, offers, facts and facts.options:match("^rules=(%S+)"))
	return false
end

---Takes what a client has sent, which may be anything.
---@param own imagemap.Choices
---@param fields table<string, string>
function choices.update(own, fields)
	local entry = tonumber(fields.entry)
	own.entry = own.entries[entry] and entry --[[@as integer]] or own.entry
	for _, key in ipairs(choices.number_keys(own)) do
		own.numbers[key] = fields[key] and fields[key]:trim():gsub("%c", ""):sub(1, LONGEST_NUMBER) or own.numbers[key]
	end
	for _, key in ipairs({ "decorate", "here", "watch" }) do
		if fields[key] then
			own[key] = fields[key] == "true"
		end
	end
end

---All that a preview depends on.
---@param own imagemap.Choices
---@return [string, string][]
function choices.options(own)
	local options, value = {}, (own.entries[own.entry] or {}).value
	options[1] = value and { own.is_place and "cover" or "rules", value }
	for _, key in ipairs(choices.number_keys(own)) do
		options[#options + 1] = (own.numbers[key] or "") ~= "" and { key, own.numbers[key] } or nil
	end
	options[#options + 1] = own.decorate and not own.is_place and { "decorate", "true" } or nil
	return options
end

return choices
