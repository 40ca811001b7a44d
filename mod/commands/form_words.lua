-- Puts the core's messages, which name commands and options, in the words of the form. Those names are the same in
-- every language, so it works on the translation.

local import = ... ---@type imagemap.Import
local choices = import("commands/form_choices") ---@type imagemap.form_choices
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.form_words
local words = {}

local FIELDS = {
	size = S("Size"), height = S("Height"), scale = S("Scale"), vscale = S("Vertical"), km = S("Width"),
	around = S("Middle"),
}

local PHRASES = {
	{ ",[^,.]*/imagemap cancel[^.]*", "" },
	{ "/imagemap fetch ", "" },
	{ "/imagemap remove %u+", S("Remove") },
	{ "/imagemap undo", S("Undo") },
	{ "/imagemap redo", S("Redo") },
}

---A sentence that still has an option or a command in it is about something that the form does not offer.
---@param sentence string
---@return string?
local function without_chat(sentence)
	return (sentence:find("%l=") or sentence:find(" /imagemap ")) and "" or nil
end

---@param message string
---@param language string
---@return string
function words.of(message, language)
	if text.plain(message):find("^around and km go together") then
		return S("To crop, fill in both the middle and the width.")
	end
	message = core.get_translated_string(language, message)
	for _, phrase in ipairs(PHRASES) do
		message = message:gsub(phrase[1], phrase[2])
	end
	message = message:gsub("rules=([%l-]+)", function(rules)
		return choices.RULES[rules] and ('"%s"'):format(choices.RULES[rules])
	end):gsub("%f[%l](%l+)=(%d?)", function(key, digit)
		return FIELDS[key] and FIELDS[key] .. (digit == "" and "" or " " .. digit)
	end):gsub("^(%l+) ", function(key)
		return FIELDS[key] and FIELDS[key] .. " "
	end)
	local first, rest = message:match("^(.-%.)( [%u\195].*)$")
	return first and first .. (rest:gsub(" [%u\195].-%.%f[ %z]", without_chat)) or message
end

return words
