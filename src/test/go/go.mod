module pqhttp/server

go 1.26
