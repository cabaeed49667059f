--- A call's summary as virtual lines: at the cursor, and then where it failed.
local windows = require("toolgist.windows")

local M = {}

local namespace = vim.api.nvim_create_namespace("toolgist.inline")

local MAX_LINES = 4
local TITLE_CHARS = 40 -- A longer command would push its headline off the screen.

local View = {}
View.__index = View

local views = {} --- @type table<table, true>

local MARKS = { ok = "✓", running = "…" }
local GROUPS = { ok = "ToolgistOk", running = "ToolgistRunning" }

--- The command as it was typed, how it ended, and who ran it if that was not this editor.
function M.heading(entry, title_chars)
  local title = vim.fn.strcharpart(entry.title, 0, title_chars or TITLE_CHARS)
  local source = entry.own == false and entry.source ~= "" and (" [%s]"):format(entry.source) or ""
  local was_stopped = vim.list_contains({ "cancelled", "timed_out", "interrupted" }, entry.status)
  local outcome = was_stopped and entry.status:gsub("_", " ") or entry.headline
  return ("%s %s%s%s"):format(
    MARKS[entry.status] or "✗",
    title == entry.title and title or title .. "…",
    entry.status ~= "running" and outcome ~= "" and " — " .. outcome or "",
    source
  )
end

--- The lines of the wire's `inline` that the heading does not already say.
local function details(entry)
  local text = entry.status == "running" and entry.tail or entry.inline:gsub("^← [^:]*: ", "")
  local rows = vim.tbl_filter(function(row)
    return row ~= "" and row ~= entry.headline and row ~= "[error] " .. entry.headline
  end, vim.split(text, "\n", { plain = true }))
  local says_more = #rows > 1 or entry.inline:find("\n", 1, true)
  if says_more and vim.startswith(rows[1] or "", "[error] Command ") then
    table.remove(rows, 1)
  end
  return rows
end

local function virtual_lines(entry, rows)
  local margin, group = { "│ ", "ToolgistCall" }, GROUPS[entry.status] or "ToolgistFailed"
  local lines = { { margin, { M.heading(entry), group } } }
  for _, row in ipairs(rows) do
    table.insert(lines, { margin, { "  " .. row, "ToolgistCall" } })
  end
  return lines
end

--- Above a failing line, so that it is read before the failure, or where there is no room below.
local function goes_above(place, row)
  local win = vim.fn.bufwinid(place.buf)
  if win == -1 or row < vim.fn.line("w0", win) then
    return false
  end
  local bottom = vim.fn.win_screenpos(win)[1] + vim.api.nvim_win_get_height(win) - 1
  return place.is_failure or bottom - vim.fn.screenpos(win, row + 1, 1).row < MAX_LINES
end

--- Draws `lines` at a place, which keeps its mark as the text moves.
local function draw_now(place, lines)
  if not vim.api.nvim_buf_is_loaded(place.buf) then
    return
  end
  local moved = place.mark
    and vim.api.nvim_buf_get_extmark_by_id(place.buf, namespace, place.mark, {})[1]
  local row = math.min(moved or place.row, vim.api.nvim_buf_line_count(place.buf) - 1)
  if not place.mark then
    place.above = goes_above(place, row)
  end
  place.mark = vim.api.nvim_buf_set_extmark(place.buf, namespace, row, 0, {
    id = place.mark,
    virt_lines = lines,
    virt_lines_above = place.above,
  })
end

local function draw(place, lines)
  place.is_drawn = true
  windows.when_not_typing(place.buf, place, function()
    draw_now(place, lines)
  end)
end

local function erase(place)
  if place then
    windows.when_not_typing(place.buf, place, function()
      if place.mark and vim.api.nvim_buf_is_valid(place.buf) then
        vim.api.nvim_buf_del_extmark(place.buf, namespace, place.mark)
      end
    end)
  end
end

local function is_on_screen(buf, line)
  local win = vim.fn.bufwinid(buf)
  return win ~= -1 and vim.fn.line("w0", win) <= line and line <= vim.fn.line("w$", win)
end

--- Starts a view at the cursor, in place of those whose calls have ended.
function M.new()
  M.clear()
  local win = windows.source() or vim.fn.win_getid()
  local origin =
    { buf = vim.api.nvim_win_get_buf(win), row = vim.api.nvim_win_get_cursor(win)[1] - 1 }
  if vim.bo[origin.buf].buftype == "terminal" then
    origin.buf = -1 -- Virtual lines would garble the screen of an agent that runs there.
  end
  local view = setmetatable({ origin = origin }, View)
  views[view] = true
  return view
end

function M.clear()
  for view in pairs(views) do
    if view.has_ended then
      erase(view.origin)
      erase(view.failure)
      pcall(vim.api.nvim_del_autocmd, view.awaited)
      views[view] = nil
    end
  end
end

--- @param entry table A ResultEntry, or the fields of one that are known.
function View:show(entry)
  self.entry, self.has_ended = entry, entry.status ~= "running"
  draw(self.origin, virtual_lines(entry, details(entry)))
end

--- Moves to the first failing line, whose diagnostic says the rest.
function View:show_findings(findings)
  local finding = vim.iter(findings):find(function(finding)
    return finding.severity == "error" and finding.uri and finding.line
  end)
  if not (finding and views[self]) then
    return
  end
  local lines = virtual_lines(self.entry, {})
  self.failure = { buf = vim.uri_to_bufnr(finding.uri), row = finding.line - 1, is_failure = true }
  if is_on_screen(self.failure.buf, finding.line) then
    erase(self.origin)
    return draw(self.failure, lines)
  end
  self:_move_when_in_sight(lines)
end

--- For a call whose end will not be heard of.
function View:remove()
  self:abandon()
  erase(self.origin)
end

--- Lets the next view take its place, though its call may go on.
function View:abandon()
  self.has_ended = true
end

function View:_move_when_in_sight(lines)
  self.awaited = vim.api.nvim_create_autocmd({ "BufWinEnter", "WinScrolled" }, {
    group = "toolgist",
    callback = vim.schedule_wrap(function()
      if
        views[self]
        and not self.failure.is_drawn
        and is_on_screen(self.failure.buf, self.failure.row + 1)
      then
        erase(self.origin)
        draw(self.failure, lines)
      end
    end),
  })
end

return M
