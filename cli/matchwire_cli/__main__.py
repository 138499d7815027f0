from matchwire_cli.main import app

app(prog_name="matchwire")
