package dev.headroom.kubernetes.internal.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.JsonTokenId;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.base.ParserBase;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.headroom.kubernetes.InvalidInputException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;

/** JSON, with the comments and trailing commas that people leave in it. */
final class JsonTokens implements Tokens {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(InputLimits.NESTING)
                  .maxStringLength(InputLimits.TEXT)
                  .build())
          .build();

  private final Source source;

  /** Unlike the interface, the base class tells the line without allocating. */
  private final ParserBase parser;

  JsonTokens(Source source, InputStream bytes) throws IOException {
    this(source, FACTORY.createParser(bytes));
  }

  JsonTokens(Source source, String json) throws IOException {
    this(source, FACTORY.createParser(json));
  }

  private JsonTokens(Source source, JsonParser parser) {
    this.source = source;
    this.parser = (ParserBase) parser.disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
  }

  @Override
  public Token next() throws IOException {
    try {
      JsonToken token = parser.nextToken();
      return switch (token == null ? JsonTokenId.ID_END_ARRAY : token.id()) {
        case JsonTokenId.ID_FIELD_NAME -> Token.KEY;
        case JsonTokenId.ID_STRING -> Token.QUOTED;
        case JsonTokenId.ID_START_OBJECT -> Token.MAPPING;
        case JsonTokenId.ID_START_ARRAY -> Token.LIST;
        case JsonTokenId.ID_END_OBJECT, JsonTokenId.ID_END_ARRAY -> Token.END;
        case JsonTokenId.ID_NULL -> Token.NULL;
        default -> Token.PLAIN;
      };
    } catch (JsonProcessingException | CharConversionException e) {
      throw refusal(e);
    }
  }

  @Override
  public String text() throws IOException {
    try {
      return parser.getText();
    } catch (JsonProcessingException e) {
      throw refusal(e);
    }
  }

  @Override
  public int line() {
    return parser.getTokenLineNr();
  }

  @Override
  public void skipValue() throws IOException {
    try {
      parser.nextToken();
      parser.skipChildren();
    } catch (JsonProcessingException e) {
      throw refusal(e);
    }
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  private InvalidInputException refusal(IOException e) {
    String detail =
        String.valueOf(
            e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage());
    String message;
    if (e instanceof JsonEOFException || detail.startsWith("Unexpected end-of-input")) {
      message = "the JSON ends too early; was the file cut short?";
    } else if (!(e instanceof StreamConstraintsException)) {
      message =
          "not valid JSON: "
              + detail.replaceAll("( \\((for \\w+ starting|not recog)|: enable `).*", "");
    } else if (detail.contains("nesting depth")) {
      message = InputLimits.passed(InputLimits.NESTING, "levels of nesting");
    } else if (detail.startsWith("String")) {
      message = InputLimits.passed(InputLimits.TEXT, "characters in a string");
    } else {
      message = "passes a limit: " + detail.replaceAll(", from `.*`", "");
    }
    int line = parser.currentLocation().getLineNr();
    return e instanceof StreamConstraintsException
        ? source.error(line, message)
        : source.malformed(line, message);
  }
}
