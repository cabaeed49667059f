--- A result's full output, in a split. Neovim has no `workspace/textDocumentContent` of its own.
local config = require("toolgist.config")
local daemons = require("toolgist.daemon")
local decorations = require("toolgist.decorations")
local jumps = require("toolgist.jumps")
local large = require("toolgist.large")

local M = {}

local SIDE_BY_SIDE_COLUMNS = 140
local WINDOW_OPTIONS = {
  foldenable = true,
  foldcolumn = "1",
  foldtext = "v:lua.require'toolgist.decorations'.fold_text()",
  signcolumn = "no",
  spell = false,
  list = false,
  breakindent = true,
}

--- @type table<integer, { root?: string, folds: lsp.FoldingRange[], loads: integer }>
local panels = {}

local function panel_window()
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(win)
    return vim.bo[vim.api.nvim_win_get_buf(win)].filetype == "toolgist"
  end)
end

local function each_window(buf, action)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    vim.api.nvim_win_call(win, action)
  end
end

--- Output is text alone: above all, a line of it that looks like a modeline is not one.
local function make_inert(buf)
  for name, value in pairs({
    modeline = false,
    buftype = "nofile",
    swapfile = false,
    undolevels = -1,
  }) do
    vim.bo[buf][name] = value
  end
  vim.bo[buf].buflisted, vim.bo[buf].modifiable = false, false
end

local function set_rows(buf, rows)
  local old = vim.api.nvim_buf_get_lines(buf, 0, -1, false)
  local same = 0
  while same < #old and old[same + 1] == rows[same + 1] do
    same = same + 1
  end
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, same, -1, false, vim.list_slice(rows, same + 1))
  vim.bo[buf].modifiable = false
  return #old
end

--- Running output is followed from its last line; a finished one opens at its first failure.
local function load(buf, is_refresh)
  local panel, uri = panels[buf], vim.api.nvim_buf_get_name(buf)
  panel.loads = panel.loads + 1
  local this_load, document = panel.loads, { textDocument = { uri = uri } }
  local function ask(method, params, on_result)
    daemons.ask(method, params, function(result)
      if result and panel.loads == this_load and vim.api.nvim_buf_is_loaded(buf) then
        on_result(result)
      end
    end, panel.root)
  end

  ask("workspace/textDocumentContent", { uri = uri }, function(content)
    local rows = vim.split(content.text:gsub("\n$", ""), "\n", { plain = true })
    local old_count = set_rows(buf, rows)
    local awaited = 2
    local function on_part() -- The cursor is placed once its line's row and the folds are known.
      awaited = awaited - 1
      each_window(buf, function()
        local is_at_an_end = vim.fn.line(".") == 1 or vim.fn.line(".") == #rows
        if awaited == 0 and not large.arrive() and is_at_an_end then
          jumps.to_first_failure()
        end
      end)
    end
    each_window(buf, function()
      if is_refresh and (vim.fn.line(".") >= old_count or vim.fn.line(".") == 1) then
        vim.fn.cursor(#rows, 1)
      end
    end)
    ask("getDocumentLines", { uri = uri }, function(layout)
      vim.b[buf].toolgist_layout = layout
      each_window(buf, large.number_lines)
      on_part()
    end)
    ask("textDocument/semanticTokens/full", document, function(tokens)
      decorations.colour(buf, rows, daemons.get(panel.root).legend, tokens.data)
    end)
    ask("textDocument/documentLink", document, function(links)
      decorations.underline(buf, rows, links)
    end)
    ask("textDocument/foldingRange", document, function(folds)
      panel.folds = folds
      each_window(buf, function()
        decorations.fold(folds)
        if vim.fn.line(".") == #rows then
          vim.cmd("normal! zb")
        end
      end)
      ask("textDocument/documentSymbol", document, function(symbols)
        jumps.set_symbols(buf, symbols)
        on_part()
      end)
    end)
  end)
end

daemons.handlers["workspace/textDocumentContent/refresh"] = function(_, params)
  for buf in pairs(panels) do
    if vim.api.nvim_buf_is_loaded(buf) and vim.api.nvim_buf_get_name(buf) == params.uri then
      load(buf, true)
    end
  end
  return vim.NIL
end

local function dress_window(buf)
  for name, value in pairs(WINDOW_OPTIONS) do
    vim.wo[0][0][name] = value
  end
  decorations.fold(panels[buf].folds)
  large.number_lines()
end

--- For BufReadCmd.
function M.read(buf)
  make_inert(buf)
  if not panels[buf] then
    panels[buf] = { root = vim.b[buf].toolgist_root, folds = {}, loads = 0 }
    vim.api.nvim_create_autocmd({ "BufWinEnter", "BufWipeout" }, {
      buffer = buf,
      callback = function(event)
        if event.event == "BufWipeout" then
          panels[buf] = nil
        else
          dress_window(buf)
        end
      end,
    })
  end
  jumps.map_keys(buf)
  large.map_keys(buf)
  vim.bo[buf].filetype = "toolgist"
  load(buf)
end

local function buffer_for(uri, root)
  local buf = vim.fn.bufadd(uri)
  vim.b[buf].toolgist_root = root
  return buf
end

--- Shows `buf` in the tab's panel window, or in a new one placed by `modifiers`.
local function show(buf, modifiers)
  local win = modifiers == "" and panel_window()
  if win then
    vim.api.nvim_set_current_win(win)
    return vim.api.nvim_set_current_buf(buf)
  end
  local usual = config.options.split
    or (vim.o.columns >= SIDE_BY_SIDE_COLUMNS and "vertical botright" or "botright")
  vim.cmd((modifiers ~= "" and modifiers or usual) .. " split")
  vim.api.nvim_set_current_buf(buf)
end

function M.open(uri, root, modifiers)
  show(buffer_for(uri, root), modifiers)
end

--- An open panel moves on to the latest call, without taking the focus.
function M.follow(uri, root)
  local win = panel_window()
  if win and vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(win)) ~= uri then
    vim.api.nvim_win_set_buf(win, buffer_for(uri, root))
  end
end

function M.open_text(title, text, modifiers)
  local buf = vim.api.nvim_create_buf(false, true)
  make_inert(buf)
  set_rows(buf, vim.split(text:gsub("\n$", ""), "\n", { plain = true }))
  vim.bo[buf].bufhidden, vim.bo[buf].filetype = "wipe", "toolgist"
  vim.keymap.set("n", "q", "<C-w>q", { buffer = buf, desc = "Close the panel" })
  show(buf, modifiers)
  pcall(vim.api.nvim_buf_set_name, buf, title) -- Taken, if another window has the same text.
end

return M
