-- What /imagemap help says.

local import = ... ---@type imagemap.Import
local library = import("library/calls") ---@type imagemap.library
local rights = import("shared/class/rights") ---@type imagemap.rights

local S = core.get_translator("imagemap")

---@class imagemap.help
local help = {}

local GO_TO = "/imagemap goto NAME|LAT,LON - " .. S("go to a map, or to a mark, a street or a place on one")
local FOR_EVERYONE = table.concat({
	"/imagemap map - " .. S("a picture of the map, and where you are on it"),
	"/imagemap where - " .. S("the street, latitude, longitude, elevation and land cover where you stand"),
	"/imagemap marks - " .. S("the marks in this world"),
	"/imagemap list - " .. S("the maps in this world"),
}, "\n")

---@param name string
---@return string
function help.for_guests(name)
	local go_to = rights.may_travel(name) and GO_TO .. "\n" or ""
	return go_to .. FOR_EVERYONE .. "\n" .. S("To load maps, you need the privilege imagemap.")
end

---@param suits "pictures"|"places"|"both"
---@return string
local function options_for(suits)
	return "  " .. (library.is_open and table.concat(library.query("options_help", suits), "\n  ") or "...")
end

---@param folder string
---@return string
function help.in_full(folder)
	return table.concat({
		"/imagemap - " .. S("choose a file in a window, with a preview"),
		"/imagemap load FILE [options] - " .. S("turn a picture into land. Try: /imagemap load treasure-island.png"),
		options_for("pictures"),
		"/imagemap hint water|grass|forest|mountain|sand|snow|village|path|river|treasure|nothing - "
			.. S("say what a drawing shows where you stand"),
		"/imagemap watch FILE [options], /imagemap unwatch - " .. S("load a picture, and repaint whenever it is saved"),
		"/imagemap load ELEVATION [cover=FILE] [options] - " .. S("build a real place"),
		options_for("places"),
		S("Both take these options too:"),
		options_for("both"),
		"/imagemap fetch LAT,LON|\"NAME\" [km=N] [osm=true] [source=usgs|world] [year=N] - "
			.. S("download a real place, and load it"),
		"/imagemap extend NAME north|south|east|west|all [km=N] - " .. S("add a strip of land to a real place"),
		"/imagemap undo, /imagemap redo - " .. S("take back the last change, or make it again"),
		"/imagemap remove NAME - " .. S("take a map away"),
		"/imagemap restore N - " .. S("bring back the maps and people's builds of a step of the history"),
		"  " .. S("These and load take check=true, to only look, and force=true, to ignore protection."),
		"/imagemap history, /imagemap forget N - " .. S("list the steps, or delete one"),
		"/imagemap cancel - " .. S("stop the job that is running, and roll it back"),
		"/imagemap info [NAME] - " .. S("a map's details, and the history's size"),
		"/imagemap lock, /imagemap unlock - " .. S("keep others from digging and building on the maps, or let them"),
		"/imagemap reset [NAME] - " .. S("see what people have changed, and put a map back as it was made"),
		"/imagemap mark TEXT, /imagemap unmark N|all - " .. S("mark where you stand, for everyone, or remove marks"),
		GO_TO,
		"/imagemap build NAME - " .. S("generate all of a map now"),
		"/imagemap pack NAME - " .. S("write a map as a mod that plays on any system"),
		"/imagemap status - " .. S("what is being done"),
		FOR_EVERYONE,
		-- Last, so that it is what stays on the screen.
		S("Put your picture, or elevation data, in this folder:"),
		folder,
	}, "\n")
end

return help
