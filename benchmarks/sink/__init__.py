"""The sink against COPY, dlt, pygrametl and Debezium."""
