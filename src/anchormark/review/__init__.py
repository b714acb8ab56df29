"""What a person should look at: welfare, copies, slips and moderation."""
