-- Uses each feature of the language server as a person would. An error makes Neovim exit with 1.
local function await(what, condition)
  assert(vim.wait(60000, condition, 10), 'gave up waiting for ' .. what)
end

local function finding(rule)
  return vim.iter(vim.diagnostic.get(0)):find(function(d) return d.code == rule end)
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = method == 'textDocument/references' and { includeDeclaration = false } or nil
  local reply = assert(client:request_sync(method, params, 60000, 0))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

local function has(text, part)
  assert(text:find(part, 1, true), ('%q lacks %q'):format(text, part))
end

local function in_file(ending)
  return function() return vim.endswith(vim.api.nvim_buf_get_name(0), ending) end
end

vim.cmd('filetype on')
vim.cmd.edit('README.md')
local readme = vim.api.nvim_get_current_buf()
vim.cmd.edit('skills/report/SKILL.md')
local report = vim.api.nvim_get_current_buf()
await('the finding', function() return finding('yaml-quoting') end)
assert(#vim.diagnostic.get(readme) == 0, 'the README has findings')

local function lens()
  local first = vim.lsp.codelens.get({ bufnr = report })[1]
  return first and first.lens.command.title or ''
end
await('the lens', function() return lens():find('dropped by') end)

vim.api.nvim_win_set_cursor(0, { 3, 20 })
vim.lsp.buf.code_action({ apply = true })
await('the fix', function() return not finding('yaml-quoting') end)
await('the new lens', function() return lens():find('no agent drops it') end)

-- Neovim counts bytes, so a finding after an emoji shows whether both sides convert rightly.
local line = '😀😀 Use the `take-nots` skill.'
vim.api.nvim_buf_set_lines(0, 6, 6, true, { line })
await('the stale call', function() return finding('call-missing') end)
local stale = finding('call-missing')
assert(line:sub(stale.col + 1, stale.end_col) == 'take-nots', vim.inspect(stale))
vim.api.nvim_win_set_cursor(0, { 7, stale.col + 4 })
assert(ask('textDocument/completion').items[1].label == 'take-notes')
vim.api.nvim_buf_set_lines(0, 6, 7, true, {})
await('the stale call to go', function() return not finding('call-missing') end)

vim.api.nvim_win_set_cursor(0, { 3, 2 })
has(ask('textDocument/hover').contents.value, 'Claude Code')

vim.api.nvim_win_set_cursor(0, { 1, 0 })
await('the lens of the last change', function() return lens() ~= '' end)
vim.lsp.codelens.run()
await('the exact text', in_file('report.exact.txt'))
has(vim.api.nvim_get_current_line(), '[Skill: report]')

vim.api.nvim_set_current_buf(report)
vim.api.nvim_win_set_cursor(0, { 6, 12 })
has(ask('textDocument/hover').contents.value, '**project** layer')
vim.lsp.buf.definition()
await('the definition', in_file('take-notes/SKILL.md'))
await('the client', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
assert(#ask('textDocument/references') == 1)

vim.api.nvim_buf_set_lines(0, -1, -1, true, { 'Unsaved words.' })
vim.lsp.buf.rename('jot-down')
await('the rename', function() return vim.uv.fs_stat('skills/jot-down') end)
vim.cmd('silent wall')
