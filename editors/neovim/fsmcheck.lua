-- Copy this file to ~/.config/nvim/plugin/. It starts one `fsmcheck lsp` for all specs, XState and SCXML files.
local client
vim.api.nvim_create_autocmd({'BufReadPost', 'BufNewFile'}, {
  pattern = {'*.fsm', '*.scxml', '*.ts', '*.tsx', '*.js', '*.mjs'},
  callback = function(event)
    client = client or vim.lsp.start_client({name = 'fsmcheck', cmd = {'fsmcheck', 'lsp'}, root_dir = vim.fn.getcwd()})
    vim.lsp.buf_attach_client(event.buf, client)
  end,
})
