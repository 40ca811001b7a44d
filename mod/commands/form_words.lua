-- Puts the core's messages, which name commands and options, in the words of the form.

local import = ... ---@type imagemap.Import
local choices = import("commands/form_choices") ---@type imagemap.form_choices

---@class imagemap.form_words
local words = {}

local FIELDS = {
	size = "Size", height = "Height", scale = "Scale", vscale = "Vertical", km = "Width", around = "Middle",
}

local PHRASES = {
	{ ", or use /imagemap cancel", "" },
	{ "/imagemap fetch ", "" },
	{ "/imagemap remove NAME", "Remove" },
	{ "/imagemap undo", "Undo" },
	{ "/imagemap redo", "Redo" },
	{ "around and km go together, as in: [^\27]*", "To crop, fill in both the middle and the width." },
}

---A sentence that still has an option or a command in it is about something that the form does not offer.
---@param sentence string
---@return string?
local function if_for_chat(sentence)
	return (sentence:find("%l=") or sentence:find(" /imagemap ")) and (sentence:gsub("\27%b()", "\1%0\2")
		:gsub("\27[EF]", "\1%0\2"):gsub("^[^\1]*", ""):gsub("\2[^\1]*", ""):gsub("\1", "")) or nil
end

---Only a message that names a command or an option is changed, and that one then stays in English.
---@param message string
---@return string
function words.of(message)
	for _, phrase in ipairs(PHRASES) do
		message = message:gsub(phrase[1], phrase[2])
	end
	message = message:gsub("rules=([%l-]+)", function(rules)
		return choices.RULES[rules] and ('"%s"'):format(choices.RULES[rules])
	end):gsub("%f[%l](%l+)=([%d\27]?)", function(key, digit)
		return FIELDS[key] and FIELDS[key] .. (digit == "" and "" or " " .. digit)
	end):gsub("\27F(%l+)(\27E must be)", function(key, rest)
		return FIELDS[key] and "\27F" .. FIELDS[key] .. rest
	end)
	local first, rest = message:match("^(.-%.)( %u.*)$")
	return first and first .. (rest:gsub(" %u.-%.%f[ \27%z]", if_for_chat)) or message
end

return words
