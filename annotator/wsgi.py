"""For a WSGI server other than the one that `serve` runs."""

from django.core.wsgi import get_wsgi_application

from annotator import cli, data_folder

cli.configure()
data_folder.prepare()
application = get_wsgi_application()
