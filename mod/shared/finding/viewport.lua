-- The part of a map that is in view, and where its nodes are on the form.

---@class imagemap.viewport
local viewport = {}

---Lengths on the form are in its own units.
---@class imagemap.View
---@field bounds imagemap.Area
---@field width number
---@field height number
---@field x number The node in the middle.
---@field z number
---@field unit number The length of a node.
---@field least number The unit at which all of the map is in view.
---@field most number

-- No pixel of the picture is shown larger.
local LARGEST_PIXEL = 0.3

---All of the map.
---@param bounds imagemap.Area
---@param layer imagemap.Layer
---@param width number
---@param height number
---@return imagemap.View
function viewport.new(bounds, layer, width, height)
	local min, max = bounds.min, bounds.max
	local least = math.min(width / (max.x - min.x + 1), height / (max.z - min.z + 1))
	return {
		bounds = bounds, width = width, height = height, x = (min.x + max.x) / 2, z = (min.z + max.z) / 2,
		unit = least, least = least, most = math.max(least, LARGEST_PIXEL * layer.width / (max.x - min.x + 1)),
	}
end

---It stays over the map.
---@param view imagemap.View
---@param x number
---@param z number
---@param factor number To zoom by.
function viewport.move(view, x, z, factor)
	view.unit = math.min(math.max(view.unit * factor, view.least), view.most)
	local function within(at, low, high, span)
		local slack = math.max(high - low + 1 - span / view.unit, 0) / 2
		return math.min(math.max(at, (low + high) / 2 - slack), (low + high) / 2 + slack)
	end
	local min, max = view.bounds.min, view.bounds.max
	view.x, view.z = within(x, min.x, max.x, view.width), within(z, min.z, max.z, view.height)
end

---@param view imagemap.View
---@param x number
---@param z number
---@return number across
---@return number down
---@return boolean is_in_view
function viewport.on_form(view, x, z)
	local across, down = view.width / 2 + (x - view.x) * view.unit, view.height / 2 - (z - view.z) * view.unit
	return across, down, across >= 0 and across <= view.width and down >= 0 and down <= view.height
end

---@param view imagemap.View
---@param across number
---@param down number
---@return number x
---@return number z
function viewport.in_world(view, across, down)
	return view.x + (across - view.width / 2) / view.unit, view.z - (down - view.height / 2) / view.unit
end

---The formspec of the pixels that are wholly in view.
---@param view imagemap.View
---@param layer imagemap.Layer
---@return string
function viewport.image(view, layer)
	local min, max, edge = view.bounds.min, view.bounds.max, layer.inset - 0.5
	local left, top = viewport.on_form(view, min.x + edge, max.z - edge)
	local right, bottom = viewport.on_form(view, max.x - edge, min.z + edge)
	local function cut(from, to, pixels, room)
		local pixel = (to - from) / pixels
		local first = math.max(math.ceil(-from / pixel - 1e-6), 0)
		local count = math.min(math.floor((room - from) / pixel + 1e-6), pixels) - first
		return first, count, from + first * pixel, count * pixel
	end
	local column, columns, x, width = cut(left, right, layer.width, view.width)
	local row, rows, y, height = cut(top, bottom, layer.height, view.height)
	local texture = ("[combine:%dx%d:%d,%d=%s"):format(columns, rows, -column, -row, layer.texture)
	return columns > 0 and rows > 0
		and ("image[%.3f,%.3f;%.3f,%.3f;%s]"):format(x, y, width, height, core.formspec_escape(texture)) or ""
end

return viewport
