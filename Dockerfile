# For grading where the sandbox does not hold. `checker grade` prints the commands that use it.
# The build context is the `checker` package, and the context `course` is the bundled course.
FROM python:3.15-slim

RUN pip install --no-cache-dir charset-normalizer ipykernel ipython jinja2 'landlockpy<0.3' latex2mathml \
    markdown-it-py matplotlib mdit-py-plugins msgspec nbclient nbformat numpy psutil \
    openpyxl 'pylatexenc<3' python-dateutil pyyaml rich scipy 'seccompy<0.3' sympy typer \
    filelock pygments tornado tzdata watchfiles

COPY . /opt/checker/checker
COPY --from=course exercises /opt/checker/checker/bundled/exercises
COPY --from=course reference /opt/checker/checker/bundled/reference

# Without Landlock, file modes keep the promise: students run as another user, who can enter
# neither the course nor /class, and can write in no shared folder.
RUN chmod 700 /opt/checker/checker/bundled && mkdir -m 700 /class && chmod 755 /tmp /var/tmp /run/lock

ENV PYTHONPATH=/opt/checker
WORKDIR /class
# Docker mounts these two afresh at each start.
ENTRYPOINT ["sh", "-c", "chmod -f 755 /dev/mqueue /dev/shm; exec python -m checker \"$@\"", "sh"]
